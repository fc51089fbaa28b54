#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    int number = 0;
    sscanf("12", "%d", &number);
    fclose(fopen("empty", "w"));
    printf("%s %d\n", __FILE__, malloc(number) != NULL);
    return number / (argc - 1);
}
