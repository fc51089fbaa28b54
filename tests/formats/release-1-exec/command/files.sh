echo "$0 $#"; cp given secret; chmod 600 secret; mkdir -m 700 private
