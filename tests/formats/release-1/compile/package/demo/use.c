typedef int number;
#include "sub/needs_number.h"
#include "part.c"
number table[] = {
#include "rows.txt"
};
