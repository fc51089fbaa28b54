/* Records what the kernel opens to run a program, which no system call shows. */
#include "internal.h"

#include <elf.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <string.h>
#include <unistd.h>

enum {
    HEADER_SIZE = 256, /* what the kernel reads of a "#!" line */
    MAX_SEGMENTS = 64,
    MAX_INTERPRETERS = 5,
};

typedef union {
    char text[HEADER_SIZE + 1];
    Elf32_Ehdr elf32;
    Elf64_Ehdr elf64;
} Header;

/* Our own ELF header, which the linker names. */
extern const ElfW(Ehdr) __ehdr_start; /* NOLINT(bugprone-reserved-identifier, cert-*) */

static bool read_segment(int fd, const Header *header, int index, Elf64_Phdr *segment)
{
    if (header->text[EI_CLASS] == ELFCLASS64) {
        off_t offset = (off_t)(header->elf64.e_phoff + index * sizeof *segment);
        return index < header->elf64.e_phnum &&
               pread(fd, segment, sizeof *segment, offset) == sizeof *segment;
    }

    Elf32_Phdr narrow;
    off_t offset = (off_t)(header->elf32.e_phoff + index * sizeof narrow);
    if (index >= header->elf32.e_phnum ||
        pread(fd, &narrow, sizeof narrow, offset) != sizeof narrow)
        return false;
    *segment = (Elf64_Phdr){.p_type = narrow.p_type, .p_offset = narrow.p_offset};
    return true;
}

static char *elf_interpreter(int fd, const Header *header)
{
    Elf64_Phdr segment;
    for (int i = 0; i < MAX_SEGMENTS && read_segment(fd, header, i, &segment); i++) {
        if (segment.p_type != PT_INTERP)
            continue;
        char name[PATH_MAX];
        ssize_t length = pread(fd, name, sizeof name, (off_t)segment.p_offset);
        return length > 0 ? g_strndup(name, length) : NULL;
    }
    return NULL;
}

static char *script_interpreter(const Header *header)
{
    const char *line = header->text + strlen("#!");
    const char *name = line + strspn(line, " \t");
    return g_strndup(name, strcspn(name, " \t\n"));
}

static bool is_native_elf(const Header *header)
{
    if (!g_str_has_prefix(header->text, ELFMAG))
        return false;

    /* The field is at the same place in both classes. */
    int machine = header->elf32.e_machine;
    int own_machine = __ehdr_start.e_machine;
    return machine == own_machine || (machine == EM_386 && own_machine == EM_X86_64);
}

/* The kernel either refuses such a file, or hands it to whatever binfmt_misc has registered. */
static void note_doubtful_exec(VfTrace *trace)
{
    char *program_before = trace->caller ? vf_tracee_link(trace, "exe") : NULL;
    if (program_before)
        g_hash_table_insert(trace->doubtful_execs, GINT_TO_POINTER(trace->caller), program_before);
}

void vf_check_doubtful_exec(VfTrace *trace)
{
    const char *before = g_hash_table_lookup(trace->doubtful_execs, GINT_TO_POINTER(trace->caller));
    if (!before)
        return;

    g_autofree char *now = vf_tracee_link(trace, "exe");
    if (now && !g_str_equal(now, before))
        vf_trace_set_unobserved(trace, "the kernel started %s for it, by binfmt_misc", now);
    g_hash_table_remove(trace->doubtful_execs, GINT_TO_POINTER(trace->caller));
}

/* Returns "" for a program that needs no interpreter, and NULL for a file that is no program. */
static char *read_interpreter(const char *real_path)
{
    VF_AUTO_FD int fd = open(real_path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    Header header = {.text = {0}};
    if (fd < 0 || pread(fd, header.text, HEADER_SIZE, 0) < 0)
        return g_strdup("");

    if (g_str_has_prefix(header.text, "#!"))
        return script_interpreter(&header);
    if (!is_native_elf(&header))
        return NULL;

    char *interpreter = elf_interpreter(fd, &header);
    return interpreter ? interpreter : g_strdup("");
}

/* As read_interpreter, but once for all the runs of a program. */
static char *get_interpreter(VfTracer *tracer, const Access *program)
{
    const VfHash *key = &program->info.state;
    VF_LOCK_TO_END_OF_BLOCK(&tracer->lock);
    if (!g_hash_table_contains(tracer->interpreters, key))
        g_hash_table_insert(tracer->interpreters, g_memdup2(key, sizeof *key),
                            read_interpreter(program->real_path));
    return g_strdup(g_hash_table_lookup(tracer->interpreters, key));
}

/* Returns the path of the program's interpreter, if it has one that is not yet recorded. */
static char *record_program(VfTrace *trace, const char *path)
{
    const Access *known = g_hash_table_lookup(trace->accesses[VF_QUERY_CONTENTS], path);
    if (known && known->is_program && *path == '/' && !vf_trace_has_written(trace))
        return NULL;

    g_auto(ResolvedPath) resolved =
        vf_resolve_path(trace, path, RESOLVE_FOLLOW | RESOLVE_RECORD_LINKS);
    Access *access = vf_record_access(trace, VF_QUERY_CONTENTS, &resolved);
    if (access && access->info.type != VF_FILE)
        return NULL;
    if (access)
        access->is_program = true;

    /* A program that the run has made is no input, but its interpreter is. */
    g_autofree char *interpreter =
        access ? get_interpreter(trace->tracer, access) : read_interpreter(resolved.real_path);
    if (!interpreter)
        note_doubtful_exec(trace);
    if (!interpreter || !*interpreter)
        return NULL;
    return vf_tracee_path(trace, AT_FDCWD, interpreter);
}

void vf_record_exec(VfTrace *trace, const char *path)
{
    char *program = g_strdup(path);
    for (int depth = 0; program && depth <= MAX_INTERPRETERS; depth++) {
        char *interpreter = record_program(trace, program);
        g_free(program);
        program = interpreter;
    }
    g_free(program);
}
