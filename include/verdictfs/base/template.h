/* Text with template variables, such as "{entry}", in it. */
#pragma once

/* A list of these ends with one that has no name. */
typedef struct {
    const char *name;  /* with its braces */
    const char *value; /* NULL leaves the name in the text */
} VfTemplateVariable;

/* Replaces each variable by its value. Other braces stay, and so does a name inside a value. */
char *vf_template_expand(const char *text, const VfTemplateVariable *variables);
