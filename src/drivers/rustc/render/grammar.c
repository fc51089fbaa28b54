/* Parses the `fields` of the forms, once. */
#include "printer.h"

#include <string.h>

static const ListStyle LIST_STYLES[] = {
    {.mark = ',', .before_each = "", .between = "," BREAK, .after_single = ""},
    {.mark = '.', .before_each = "", .between = ", ", .after_single = ""},
    {.mark = '(', .before_each = "", .between = "," BREAK, .after_single = ","},
    {.mark = ')', .before_each = "", .between = ", ", .after_single = ","},
    {.mark = '>', .before_each = "," BREAK, .between = "", .after_single = ""},
    {.mark = ';', .before_each = "\n", .between = "", .after_single = ""},
    {.mark = '+', .before_each = "", .between = " + ", .after_single = ""},
    {.mark = '|', .before_each = "", .between = BREAK "| ", .after_single = ""},
    {.mark = '_', .before_each = "", .between = " ", .after_single = ""},
};

static const struct {
    char mark;
    Presence presence;
} PRESENCES[] = {
    {.mark = '*', .presence = FIELD_OPTIONAL},
    {.mark = '?', .presence = FIELD_NULLABLE},
    {.mark = '-', .presence = FIELD_UNLESS_UNIT},
};

/* The sorts that have no forms. */
static const struct {
    const char *name;
    PrintValue *print;
} BUILT_IN_SORTS[] = {
    {.name = "bound_index", .print = print_bound_index},
    {.name = "branch", .print = print_branch},
    {.name = "constant", .print = print_constant},
    {.name = "declared", .print = print_declared_def},
    {.name = "def", .print = print_def},
    {.name = "field_name", .print = print_field_name},
    {.name = "fields", .print = print_fields},
    {.name = "flag", .print = print_flag},
    {.name = "generic_param", .print = print_generic_param},
    {.name = "macro_arg", .print = print_macro_arg},
    {.name = "name", .print = print_name},
    {.name = "number", .print = print_number},
    {.name = "operand", .print = print_operand},
    {.name = "operator", .print = print_operator},
    {.name = "parameter_name", .print = print_parameter_name},
    {.name = "piece", .print = print_piece},
    {.name = "pointer_flag", .print = print_pointer_flag},
    {.name = "primitive", .print = print_primitive},
    {.name = "shape", .print = print_shape},
    {.name = "string", .print = print_string},
    {.name = "used_index", .print = print_used_index},
};

static Sort *find_or_add_sort(VfArena *arena, GHashTable *sorts, const char *name)
{
    Sort *sort = g_hash_table_lookup(sorts, name);
    if (!sort) {
        sort = VF_NEW(arena, Sort);
        g_hash_table_insert(sorts, vf_arena_strdup(arena, name), sort);
    }
    return sort;
}

/* field = key [presence] ":" sort [list style] */
static Field parse_field(VfArena *arena, GHashTable *sorts, char *word)
{
    Field field = {.presence = FIELD_REQUIRED};
    char *last = word + strlen(word) - 1;
    for (size_t i = 0; i < G_N_ELEMENTS(LIST_STYLES); i++)
        if (*last == LIST_STYLES[i].mark)
            field.list = &LIST_STYLES[i];
    if (field.list)
        *last = '\0';

    size_t key_length = strcspn(word, "*?-:");
    for (size_t i = 0; i < G_N_ELEMENTS(PRESENCES); i++)
        if (word[key_length] == PRESENCES[i].mark)
            field.presence = PRESENCES[i].presence;

    field.key = vf_arena_strndup(arena, word, key_length);
    field.sort = find_or_add_sort(arena, sorts, strchr(word, ':') + 1);
    return field;
}

static Rule *parse_form(VfArena *arena, GHashTable *sorts, const Form *form)
{
    Rule *rule = VF_NEW(arena, Rule);
    rule->form = form;
    if (!form->fields)
        return rule;

    g_auto(GStrv) words = g_strsplit(form->fields, " ", MAX_FIELDS);
    for (char **word = words; *word; word++) {
        rule->fields[rule->field_count] = parse_field(arena, sorts, *word);
        rule->field_count++;
    }
    return rule;
}

GHashTable *grammar_new(VfArena *arena)
{
    GHashTable *sorts = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < G_N_ELEMENTS(BUILT_IN_SORTS); i++)
        find_or_add_sort(arena, sorts, BUILT_IN_SORTS[i].name)->print = BUILT_IN_SORTS[i].print;

    for (const Form *form = FORMS; form->sort; form++) {
        Sort *sort = find_or_add_sort(arena, sorts, form->sort);
        vf_list_push(arena, &sort->rules, parse_form(arena, sorts, form));
    }
    return sorts;
}
