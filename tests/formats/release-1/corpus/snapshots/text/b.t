one V
two
