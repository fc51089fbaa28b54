/* `cache`: shows, verifies or trims the cache. */
#include "cli.h"

#include <errno.h>
#include <unistd.h>

static void print_json(const char *folder, VfCacheStats stats, gint64 limit, bool verified)
{
    g_autoptr(GString) text = g_string_new(NULL);
    VfJsonWriter writer = {.out = text};
    vf_json_open(&writer, '{');
    vf_json_member(&writer, "folder", folder);
    vf_json_member_int(&writer, "bytes", stats.bytes);
    vf_json_member_int(&writer, "limit", limit);
    vf_json_member_int(&writer, "results", stats.results);
    vf_json_member_int(&writer, "hits", stats.hits);
    vf_json_member_int(&writer, "misses", stats.misses);
    if (verified)
        vf_json_member_int(&writer, "damaged", stats.damaged);
    vf_json_close(&writer, '}');

    vf_print(text);
}

static char *size_text(gint64 bytes)
{
    static const char *const UNITS[] = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    if (bytes < 1024)
        return g_strdup_printf("%lld bytes", (long long)bytes);

    double size = (double)bytes / 1024;
    size_t unit = 0;
    while (size >= 1024 && unit + 1 < G_N_ELEMENTS(UNITS)) {
        size /= 1024;
        unit++;
    }
    return g_strdup_printf("%.1f %s", size, UNITS[unit]);
}

static void print_text(const char *folder, VfCacheStats stats, gint64 limit, bool verified)
{
    g_autofree char *name = vf_text_visible(folder);
    g_autofree char *size = size_text(stats.bytes);
    g_autofree char *max_size = size_text(limit);
    printf("folder   %s\n", name);
    printf("size     %s of at most %s\n", size, max_size);
    printf("results  %lld\n", (long long)stats.results);
    printf("hits     %lld\n", (long long)stats.hits);
    printf("misses   %lld\n", (long long)stats.misses);
    if (verified)
        printf("damaged  %lld%s\n", (long long)stats.damaged,
               stats.damaged ? " (will be computed again)" : "");
}

static int maintain_and_print(const char *folder, gint64 limit, const Options *options)
{
    gint64 trimmed_size = G_MAXINT64;
    if (options->trim && !vf_parse_size(options->trim, &trimmed_size)) {
        vf_warn("--trim takes a size, such as 500M or 2G, not '%s'", options->trim);
        return EXIT_TROUBLE;
    }
    /* A cache that isn't there yet is only empty. */
    if (access(folder, R_OK | X_OK) != 0 && errno != ENOENT) {
        vf_warn("%s: %s", folder, g_strerror(errno));
        return EXIT_TROUBLE;
    }

    gint64 damaged = 0;
    if (options->verify)
        damaged = vf_cache_stats(folder, /*verify=*/true).damaged;

    /* A trim to any size drops the damaged records. */
    g_autoptr(GError) error = NULL;
    if (options->trim || damaged)
        vf_cache_trim(folder, trimmed_size, &error);

    VfCacheStats stats = vf_cache_stats(folder, /*verify=*/false);
    stats.damaged = damaged;
    if (options->json)
        print_json(folder, stats, limit, options->verify);
    else
        print_text(folder, stats, limit, options->verify);

    if (error)
        return vf_trouble(error);
    return damaged ? EXIT_FAILING : EXIT_FINE;
}

int vf_run_cache(const Options *options)
{
    const char *corpus = options->operand_count ? options->operands[0] : ".";
    g_autoptr(GError) error = NULL;
    g_autoptr(VfDisk) disk = vf_disk_new(/*live=*/false);
    g_autoptr(VfSuite) suite = vf_suite_open(corpus, &options->overrides, disk, &error);
    if (!suite)
        return vf_trouble(error);

    g_autoptr(VfCorpusNode) root = vf_suite_find(suite, "");
    const VfConfig *config = root->config;
    if (config->problem) {
        vf_warn("%s", config->problem);
        return EXIT_TROUBLE;
    }

    g_autofree char *folder = options->cache ? g_strdup(options->cache) : vf_default_cache(config);
    gint64 limit = config->cache_limit ? config->cache_limit : VF_DEFAULT_CACHE_LIMIT;
    return maintain_and_print(folder, limit, options);
}
