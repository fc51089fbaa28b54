#include "mutate.h"
#include "verdictfs/suite.h"

#include <string.h>

static const VfConfig *parse_bytes(VfArena *arena, const GString *text)
{
    const VfConfigSource source = {.folder = "/corpus", .name = "verdictfs.ini", .text = text};
    return vf_config_parse(arena, &source);
}

static const VfConfig *parse(VfArena *arena, const char *text)
{
    g_autoptr(GString) string = g_string_new(text);
    return parse_bytes(arena, string);
}

static void what_is_left_out_keeps_its_default(void)
{
    g_autoptr(VfArena) arena = vf_arena_new();
    const VfConfig *config = parse(arena, "[subject]\ncommand = mine 'a # b' {entry} # why\n");

    g_assert_null(config->problem);
    g_assert_cmpstr(config->sides[VF_ORACLE].command, ==, "verdictfs-rustc {entry}");
    g_assert_cmpstr(config->sides[VF_SUBJECT].name, ==, "sage");
    g_assert_cmpuint(config->sides[VF_SUBJECT].words.len, ==, 3);
    g_assert_cmpstr(config->sides[VF_SUBJECT].words.at[1], ==, "a # b");
    g_assert_cmpuint(config->entries.len, ==, 2);

    const VfConfig *with_files = parse(arena, "[suite]\nfiles = *.c\n");
    g_assert_cmpuint(with_files->entries.len, ==, 0);
}

static void assert_problem(const char *text, const char *expected_start)
{
    g_autoptr(VfArena) arena = vf_arena_new();
    g_autofree char *start = g_strndup(parse(arena, text)->problem, strlen(expected_start));
    g_assert_cmpstr(start, ==, expected_start);
}

static void a_mistake_is_named_with_its_line(void)
{
    assert_problem("[oracle]\n\ncomand = x",
                   "verdictfs.ini:3: unknown key 'comand'; did you mean 'command'?");
    assert_problem("[subjekt]",
                   "verdictfs.ini:1: unknown section 'subjekt'; did you mean 'subject'?");
    assert_problem("[suite]\ntimeout = soon", "verdictfs.ini:2: 'soon' is not a number of seconds");
    assert_problem("[oracle]\ncommand = a 'b", "verdictfs.ini:2: a quote is not closed");
    assert_problem("[exclude]\nslow/* =", "verdictfs.ini:2: excluding 'slow/*' needs a reason");
    assert_problem("[subject]\nname = oracle", "verdictfs.ini: both sides are named 'oracle'");
}

static void only_a_config_has_comments_after_a_value(void)
{
    g_autoptr(VfArena) arena = vf_arena_new();
    const char *text = "[c]\n\n  # a comment\nnoise = ^\\s # \\d \n";

    const VfIniLine *in_config = vf_ini_parse(arena, text, VF_INI_CONFIG).at[1];
    g_assert_cmpstr(in_config->value, ==, "^\\s");

    const VfIniLine *in_key_file = vf_ini_parse(arena, text, VF_INI_KEY_FILE).at[1];
    g_assert_cmpint(in_key_file->number, ==, 4);
    g_assert_cmpstr(in_key_file->name, ==, "noise");
    g_assert_cmpstr(in_key_file->value, ==, "^\\s # \\d");
}

static void a_variables_value_is_neither_expanded_nor_an_option(void)
{
    const VfFixture fixture = {.entry = "-{tmp}.c", .local_path = "a"};
    g_autofree char *word = vf_expand_command_word("{entry}:{tmp}:{x}", &fixture, "-t");
    g_assert_cmpstr(word, ==, "./-{tmp}.c:-t:{x}");
}

static void globs_work_as_in_gitignore(void)
{
    g_assert_true(vf_glob_covers("*.rs", "a/b/c.rs"));
    g_assert_true(vf_glob_covers("a", "a/b/c.rs"));
    g_assert_true(vf_glob_covers("a/**/c.rs", "a/c.rs"));
    g_assert_true(vf_glob_covers("x[1].rs", "x[1].rs"));
    g_assert_false(vf_glob_covers("b/*.rs", "a/b/c.rs"));
    g_assert_false(vf_glob_covers("a/*.rs", "a/b/c.rs"));
}

static void damaged_text_is_usable_or_refused(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(GString) valid =
        g_string_new("[suite]\nfiles = *.c \"a b\"\ntimeout = 1.5\ncache = ~/c\ncache_limit = 2G\n"
                     "[oracle]\ncommand = sh -c 'cat \"$1\"' - {entry} # so\nenv = A B=c\n"
                     "[subject]\nname = x\nformat = text\n[exclude]\nslow/*:a = it's slow\n");

    for (int round = 0; round < fuzz_rounds(10000); round++) {
        g_autoptr(VfArena) arena = vf_arena_new();
        g_autoptr(GString) text = mutate(random, valid, "[]=#'\"\\\r\n ;");
        const VfConfig *config = parse_bytes(arena, text);

        if (config->problem) {
            g_assert_true(g_str_has_prefix(config->problem, "verdictfs.ini:"));
        } else {
            g_assert_cmpfloat(config->timeout, >, 0);
            g_assert_cmpuint(config->sides[VF_ORACLE].words.len, >, 0);
            g_assert_cmpuint(config->sides[VF_SUBJECT].words.len, >, 0);
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD_TEST(what_is_left_out_keeps_its_default);
    ADD_TEST(a_mistake_is_named_with_its_line);
    ADD_TEST(only_a_config_has_comments_after_a_value);
    ADD_TEST(a_variables_value_is_neither_expanded_nor_an_option);
    ADD_TEST(globs_work_as_in_gitignore);
    ADD_TEST(damaged_text_is_usable_or_refused);
    return g_test_run();
}
