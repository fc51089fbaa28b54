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
    static const char *const UNITS[] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    int unit = 0;
    while (bytes >> 10 * unit >= 1024)
        unit++;
    return g_strdup_printf("%.*f %s", unit > 0, (double)bytes / (double)(1LL << 10 * unit),
                           UNITS[unit]);
}

static void print_text(const char *folder, VfCacheStats stats, gint64 limit, bool verified)
{
    g_autofree char *name = vf_text_visible(folder);
    g_autofree char *size = size_text(stats.bytes);
    g_autofree char *most = size_text(limit);
    printf("folder   %s\nsize     %s of at most %s\nresults  %lld\nhits     %lld\nmisses   %lld\n",
           name, size, most, (long long)stats.results, (long long)stats.hits,
           (long long)stats.misses);
    if (verified)
        printf("damaged  %lld%s\n", (long long)stats.damaged,
               stats.damaged ? " (will be computed again)" : "");
}

static int tend(const char *folder, gint64 limit, const Options *options)
{
    g_autoptr(GError) error = NULL;
    gint64 size = G_MAXINT64;
    if (options->trim && !vf_parse_size(options->trim, &size)) {
        vf_warn("--trim takes a size, such as 500M or 2G, not '%s'", options->trim);
        return EXIT_TROUBLE;
    }
    if (access(folder, R_OK | X_OK) != 0 && errno != ENOENT) {
        vf_fail_errno(&error, "%s", folder);
        return vf_trouble(error);
    }
    gint64 damaged = options->verify ? vf_cache_stats(folder, true).damaged : 0;
    if (options->trim || damaged)
        vf_cache_trim(folder, size, &error);
    VfCacheStats stats = vf_cache_stats(folder, false);
    stats.damaged = damaged;
    (options->json ? print_json : print_text)(folder, stats, limit, options->verify);
    return error ? vf_trouble(error) : damaged ? EXIT_FAILING : EXIT_FINE;
}

int vf_run_cache(const Options *options)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(VfDisk) disk = vf_disk_new(false);
    g_autoptr(VfSuite) suite =
        vf_suite_open(options->operand_count ? options->operands[0] : ".", disk, &error);
    if (!suite)
        return vf_trouble(error);
    g_autoptr(VfCorpusNode) root = vf_suite_find(suite, "");
    const VfConfig *config = root->config;
    if (config->problem) {
        vf_warn("%s", config->problem);
        return EXIT_TROUBLE;
    }
    g_autofree char *folder = options->cache ? g_strdup(options->cache) : vf_default_cache(config);
    return tend(folder, config->cache_limit ? config->cache_limit : VF_DEFAULT_CACHE_LIMIT,
                options);
}
