/* The driver includes this before every C program. It includes no header itself, so a program can
 * still define feature macros such as _GNU_SOURCE. */
#define VERDICTFS_EXEC 1

void vf_fail(const char *code, const char *message, const char *file, unsigned line)
    __attribute__((__noreturn__));
void vf_trap(const char *code, const char *message, const char *file, unsigned line)
    __attribute__((__noreturn__));

#define VERDICTFS_FAIL(code, message) vf_fail(code, message, __FILE__, __LINE__)
#define VERDICTFS_TRAP(code, message) vf_trap(code, message, __FILE__, __LINE__)
