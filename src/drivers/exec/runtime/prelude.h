/* Comes before every C program. It includes nothing, so feature macros still work. */
#define VERDICTFS_EXEC 1

void vf_fail(const char *code, const char *message, const char *file, unsigned line)
    __attribute__((__noreturn__));
void vf_trap(const char *code, const char *message, const char *file, unsigned line)
    __attribute__((__noreturn__));

#define VERDICTFS_FAIL(code, message) vf_fail(code, message, __FILE__, __LINE__)
#define VERDICTFS_TRAP(code, message) vf_trap(code, message, __FILE__, __LINE__)
