#include "invocation.h"

extern const char EXEC_INI[];

static const char HELP[] =
    "Usage: verdictfs-exec [OPTION...] FILE... -- COMMAND...\n"
    "       verdictfs-exec [OPTION...] --engine NAME FILE.c...\n"
    "Runs a program in a fresh scratch folder, and prints what it did as JSON.\n"
    "FILE.stdin is its input, and FILE.world/ holds the files that it starts with.\n"
    "In COMMAND, the word @ stands for FILE; without one, FILE comes last.\n"
    "\n"
    "  --record N       1 (the default), or 2, which adds modes and reads FILE.args\n"
    "  --fields LIST    print only these, such as transcript,end,world.files\n"
    "  --timeout SECS   stop the program then, and record that it ran out of time\n"
    "  --arg WORD       an argument for the program; may be repeated\n"
    "  --build COMMAND  run this on FILE first, and the engine on what it makes\n"
    "  --product NAME   the file to run, if the build makes several\n"
    "  --engine NAME    native (or ir-oracle): clang's IR, compiled\n"
    "                   jit (ir-subject): the same IR in lli\n"
    "                   gcc (cc-oracle): gcc -O0; clang (cc-subject): clang -O2\n"
    "  --cc COMMAND     another compiler for that engine, with its options\n"
    "  --cflags WORDS   more options for it, such as -I\n"
    "  --lli COMMAND    another lli\n"
    "  --template       print a verdictfs.ini\n"
    "  --help, --version\n"
    "\n"
    "Example: verdictfs-exec --engine jit hello.c\n";

enum {
    NEWEST_RECORD_VERSION = 2
};

static const char VERSION[] = "verdictfs-exec " VF_VERSION "\n";

static bool parse_seconds(const char *text, double *seconds)
{
    char *end = NULL;
    *seconds = g_ascii_strtod(text, &end);
    return *end == '\0' && *seconds > 0;
}

/* Ends argv at its first `--`, and returns the words after that. */
static char **cut_off_command(char **argv)
{
    char **word = argv + 1;
    while (*word && !g_str_equal(*word, "--"))
        word++;
    if (!*word)
        return word;

    *word = NULL;
    return word + 1;
}

/* Returns the operands. */
static GStrv parse_options(char **argv, VfInvocation *invocation, const char **timeout,
                           GError **error)
{
    const VfOption options[] = {
        {.name = "record",
         .type = VF_OPTION_COUNT,
         .count = &invocation->record_version,
         .max_count = NEWEST_RECORD_VERSION},
        {.name = "fields", .type = VF_OPTION_TEXT, .text = &invocation->fields},
        {.name = "timeout", .type = VF_OPTION_TEXT, .text = timeout},
        {.name = "arg", .type = VF_OPTION_LIST, .list = &invocation->arguments},
        {.name = "build", .type = VF_OPTION_TEXT, .text = &invocation->build},
        {.name = "product", .type = VF_OPTION_TEXT, .text = &invocation->product},
        {.name = "engine", .type = VF_OPTION_TEXT, .text = &invocation->engine},
        {.name = "cc", .type = VF_OPTION_TEXT, .text = &invocation->compiler},
        {.name = "cflags", .type = VF_OPTION_TEXT, .text = &invocation->flags},
        {.name = "lli", .type = VF_OPTION_TEXT, .text = &invocation->lli},
        {.name = "template",
         .type = VF_OPTION_CONSTANT,
         .text = &invocation->reply,
         .constant = EXEC_INI,
         .ends_options = true},
        {.name = "help",
         .type = VF_OPTION_CONSTANT,
         .text = &invocation->reply,
         .constant = HELP,
         .ends_options = true},
        {.name = "version",
         .type = VF_OPTION_CONSTANT,
         .text = &invocation->reply,
         .constant = VERSION,
         .ends_options = true},
        {0},
    };
    return vf_options_parse(&(VfSyntax){.options = options}, argv, error);
}

bool vf_invocation_parse(VfInvocation *invocation, char **argv, GError **error)
{
    *invocation = (VfInvocation){
        .command = cut_off_command(argv), .record_version = 1, .flags = "", .lli = "lli"};
    const char *timeout = NULL;
    invocation->files = parse_options(argv, invocation, &timeout, error);
    if (!invocation->files)
        return false;
    if (invocation->reply)
        return true;

    bool has_engine = invocation->engine != NULL;
    bool has_command = invocation->command[0] != NULL;
    if (!invocation->files[0] || has_engine == has_command)
        return vf_fail(error, "give a file, and either --engine or a command");
    if (!has_engine && (invocation->compiler || *invocation->flags))
        return vf_fail(error, "--cc and --cflags need --engine");
    if (invocation->product && !invocation->build)
        return vf_fail(error, "--product needs --build");
    if (timeout && !parse_seconds(timeout, &invocation->timeout))
        return vf_fail(error, "--timeout takes a number of seconds, not '%s'", timeout);
    return true;
}

void vf_invocation_clear(VfInvocation *invocation)
{
    g_strfreev(invocation->files);
    g_strfreev(invocation->arguments);
}
