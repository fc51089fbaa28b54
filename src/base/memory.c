#include "verdictfs/base.h"

#include <malloc.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

enum {
    MIN_CHECKED_BYTES = 4 << 20,
    /* For all the allocations that are too small to ask. */
    SPARE_BYTES = 32 << 20,
    MAX_KERNEL_FILE_SIZE = 1 << 20,
};

typedef struct {
    const char *line_start; /* in /proc/self/cgroup, before the path */
    const char *root, *limit_file, *usage_file;
    const char *active_cache, *inactive_cache; /* in memory.stat */
} CgroupVersion;

static const CgroupVersion CGROUP_VERSIONS[] = {
    {
        .line_start = "0::",
        .root = "/sys/fs/cgroup",
        .limit_file = "memory.max",
        .usage_file = "memory.current",
        .active_cache = "\nactive_file ",
        .inactive_cache = "\ninactive_file ",
    },
    {
        .line_start = ":memory:",
        .root = "/sys/fs/cgroup/memory",
        .limit_file = "memory.limit_in_bytes",
        .usage_file = "memory.usage_in_bytes",
        .active_cache = "\ntotal_active_file ",
        .inactive_cache = "\ntotal_inactive_file ",
    },
};

static GMutex lock;
static size_t reserved_bytes;

static guint64 read_number(const char *folder, const char *name, const char *label)
{
    g_autofree char *path = vf_path_join(folder, name);
    return vf_read_labelled_number(path, label, /*base=*/10);
}

/* A private, writable mapping counts against both RLIMIT_AS and RLIMIT_DATA. */
static bool fits_process_limits(size_t bytes)
{
    void *probe = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (probe == MAP_FAILED)
        return false;
    munmap(probe, bytes);
    return true;
}

static bool fits_machine(size_t bytes)
{
    guint64 available_kib = read_number("/proc", "meminfo", "MemAvailable:");
    if (!available_kib)
        return true;
    return bytes / 1024 <= available_kib + read_number("/proc", "meminfo", "SwapFree:");
}

static bool fits_cgroup(const CgroupVersion *version, const char *folder, size_t bytes)
{
    guint64 limit = read_number(folder, version->limit_file, "");
    if (!limit)
        return true;

    /* The usage includes the page cache, which the kernel gives up before it kills. */
    guint64 page_cache = read_number(folder, "memory.stat", version->active_cache) +
                         read_number(folder, "memory.stat", version->inactive_cache);
    return read_number(folder, version->usage_file, "") + bytes <= limit + page_cache;
}

static bool fits_cgroup_and_parents(const CgroupVersion *version, size_t bytes)
{
    g_autoptr(GString) groups = vf_read_file("/proc/self/cgroup", MAX_KERNEL_FILE_SIZE, NULL);
    const char *line = groups ? strstr(groups->str, version->line_start) : NULL;
    if (!line)
        return true;

    const char *path = line + strlen(version->line_start);
    g_autofree char *folder =
        g_strdup_printf("%s%.*s", version->root, (int)strcspn(path, "\n"), path);
    for (; vf_path_below(folder, version->root); vf_path_go_up(folder))
        if (!fits_cgroup(version, folder, bytes))
            return false;
    return true;
}

static bool has_room(size_t bytes)
{
    for (size_t i = 0; i < G_N_ELEMENTS(CGROUP_VERSIONS); i++)
        if (!fits_cgroup_and_parents(&CGROUP_VERSIONS[i], bytes))
            return false;
    return fits_machine(bytes) && fits_process_limits(bytes);
}

bool vf_memory_reserve(VfReservation *reservation, size_t bytes)
{
    vf_memory_release(reservation);
    if (bytes < MIN_CHECKED_BYTES)
        return true;

    VF_LOCK_TO_END_OF_BLOCK(&lock);
    if (!has_room(reserved_bytes + bytes + SPARE_BYTES))
        return false;
    reserved_bytes += bytes;
    reservation->bytes = bytes;
    return true;
}

void vf_memory_release(VfReservation *reservation)
{
    if (!reservation->bytes)
        return;

    VF_LOCK_TO_END_OF_BLOCK(&lock);
    reserved_bytes -= reservation->bytes;
    reservation->bytes = 0;
}

size_t vf_string_capacity(size_t length)
{
    return (size_t)1 << g_bit_storage(length);
}

void vf_memory_init(void)
{
#ifdef M_ARENA_MAX
    /* glibc reserves 64 MiB of addresses for each thread's arena. */
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        mallopt(M_ARENA_MAX, 1);
#endif
}
