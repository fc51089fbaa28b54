/* The template variables of a config, for the files that expand them. */
#pragma once

#include "verdictfs/suite.h"

/* `argument` is what stands after the colon in the braces, or "". */
typedef char *VariableValue(const VfVariables *variables, const char *argument);
typedef GStrv VariableWords(const VfVariables *variables, const char *argument);

typedef struct {
    const char *name;     /* with its braces; for one that takes an argument, up to the colon */
    VariableValue *value; /* as one word; NULL from it leaves the variable in the text */
    VariableWords *words; /* NULL, or its several values; a word with it is repeated for each */
    bool is_path;         /* from the config's folder */
    bool may_be_option;   /* so a '-' at its start is meant */
    bool is_original;     /* every release expands it, even after a '$' */
} Variable;

/* A variable where it stands in a text. */
typedef struct {
    const Variable *variable; /* NULL if there is none */
    const char *start;
    size_t length;
} VariableUse;

/* The variable at the very start of the text. */
VariableUse vf_variable_at(const char *text);

/* Whether two uses are of one variable, with one argument. */
bool vf_is_same_variable(VariableUse a, VariableUse b);

/* The values of a variable that has `words`. */
GStrv vf_variable_words(VariableUse use, const VfVariables *variables);

/* What stands for a variable in a command, or NULL. `word` is NULL, or one of its several values.
 * At the start of an argument, "./" goes before a '-' or '@', or the program would take the value
 * for an option or a file of options. */
char *vf_variable_value(VariableUse use, const VfVariables *variables, const char *word,
                        bool starts_argument);

/* As vf_expand_path, for a file that outlasts any run. A case's entry is then FILE.cases/NAME.EXT.
 */
char *vf_expand_lasting_path(const char *text, const VfFixture *fixture);

/* directive.c */

/* What follows "NAME:" on the first line of the entry that has it; "" if none has. */
char *vf_directive_text(const VfVariables *variables, const char *name);
GStrv vf_directive_words(const VfVariables *variables, const char *name);
