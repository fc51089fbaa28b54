#include "mutate.h"
#include "verdictfs/suite.h"

#include <string.h>

static const VfConfig *parse(VfArena *arena, const char *text)
{
    g_autoptr(GString) string = g_string_new(text);
    return vf_config_parse(arena, "/corpus", "verdictfs.ini", string);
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
    g_assert_cmpuint(parse(arena, "[suite]\nfiles = *.c\n")->entries.len, ==, 0);
}

static void a_mistake_is_named_with_its_line(void)
{
    const char *const cases[][2] = {
        {"[oracle]\n\ncomand = x",
         "verdictfs.ini:3: unknown key 'comand'; did you mean 'command'?"},
        {"[subjekt]", "verdictfs.ini:1: unknown section 'subjekt'; did you mean 'subject'?"},
        {"[suite]\ntimeout = soon", "verdictfs.ini:2: 'soon' is not a number of seconds"},
        {"[oracle]\ncommand = a 'b", "verdictfs.ini:2: a quote is not closed"},
        {"[exclude]\nslow/* =", "verdictfs.ini:2: excluding 'slow/*' needs a reason"},
        {"[subject]\nname = oracle", "verdictfs.ini: both sides are named 'oracle'"},
    };
    g_autoptr(VfArena) arena = vf_arena_new();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *start = g_strndup(parse(arena, cases[i][0])->problem, strlen(cases[i][1]));
        g_assert_cmpstr(start, ==, cases[i][1]);
    }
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
    g_autoptr(GString) sound =
        g_string_new("[suite]\nfiles = *.c \"a b\"\ntimeout = 1.5\ncache = ~/c\ncache_limit = 2G\n"
                     "[oracle]\ncommand = sh -c 'cat \"$1\"' - {entry} # so\nenv = A B=c\n"
                     "[subject]\nname = x\nformat = text\n[exclude]\nslow/*:a = it's slow\n");
    for (int round = 0; round < fuzz_rounds(10000); round++) {
        g_autoptr(VfArena) arena = vf_arena_new();
        g_autoptr(GString) text = mutate(random, sound, "[]=#'\"\\\r\n ;");
        const VfConfig *config = vf_config_parse(arena, "/corpus", "verdictfs.ini", text);
        if (config->problem)
            g_assert_true(g_str_has_prefix(config->problem, "verdictfs.ini:"));
        else
            g_assert_true(config->timeout > 0 && config->sides[0].words.len &&
                          config->sides[1].words.len);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD_TEST(what_is_left_out_keeps_its_default);
    ADD_TEST(a_mistake_is_named_with_its_line);
    ADD_TEST(globs_work_as_in_gitignore);
    ADD_TEST(damaged_text_is_usable_or_refused);
    return g_test_run();
}
