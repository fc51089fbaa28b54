struct node {
    char tag;
    unsigned ready : 1, level : 3;
    struct node *next;
};

int main(void)
{
    const char *greeting = "hello";
    short pair[2] = {1, 2};
    struct node ring = {'a', 1, 5, &ring};
    pair[0] = 100; //@ inspect: greeting pair ring
    return 0;      //@ inspect: pair
}
