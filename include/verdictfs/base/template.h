/* Text with template variables, such as "{entry}", in it. */
#pragma once

/* A list of these ends with one that has no name. */
typedef struct {
    const char *name;  /* with its braces */
    const char *value; /* NULL leaves the name in the text */
} VfTemplateVariable;

/* The variable whose name stands at the start of the text, or NULL. */
const VfTemplateVariable *vf_template_variable_at(const char *text,
                                                  const VfTemplateVariable *variables);

/* Replaces each variable by its value. Other braces stay, and so does a name inside a value. */
char *vf_template_expand(const char *text, const VfTemplateVariable *variables);

/* The same for an argument of a command. A value that would make the argument start with '-' or
 * '@' gets "./" before it, or the program would take it for an option or a file of options. */
char *vf_template_expand_argument(const char *text, const VfTemplateVariable *variables);
