/* Prints a node by its form. What doesn't fit the form is shown in its place, as JSON. */
#include "printer.h"

#include <string.h>

#define KEY_CHARACTERS "abcdefghijklmnopqrstuvwxyz_"

static bool try_print(Printer *printer, const Sort *sort, const VfJson *value);
static void print_value(Printer *printer, const Sort *sort, const VfJson *value);

void put(Printer *printer, const char *text)
{
    g_string_append(printer->out, text);
}

static guint field_index(const Rule *rule, const char *key, size_t length)
{
    for (guint i = 0; i < rule->field_count; i++) {
        const char *candidate = rule->fields[i].key;
        if (strncmp(candidate, key, length) == 0 && candidate[length] == '\0')
            return i;
    }
    g_error("a form lacks the field of '%s'", key);
}

const VfJson *node_get(const Node *node, const char *key)
{
    return node->values[field_index(node->rule, key, strlen(key))];
}

static bool is_absent(const Node *node, guint index)
{
    const VfJson *value = node->values[index];
    switch (node->rule->fields[index].presence) {
    case FIELD_OPTIONAL:
        return !value;
    case FIELD_NULLABLE:
        return has_type(value, VF_JSON_NULL);
    case FIELD_UNLESS_UNIT:
        return is_string(value, "unit");
    default:
        return false;
    }
}

static void print_misfit(Printer *printer, const VfJson *value)
{
    put(printer, "json!(");
    print_json(printer, value);
    put(printer, ")");
}

static void print_list(Printer *printer, const Field *field, const VfJson *list)
{
    if (list == printer->members) {
        put(printer, " .. ");
        return;
    }

    /* In a list of one, a misfit would read as if it stood for the whole list. */
    if (list->type != VF_JSON_ARRAY) {
        put(printer, "not_a_list!(");
        print_json(printer, list);
        put(printer, ")");
        return;
    }

    VF_JSON_EACH (element, list) {
        if (element->index > 0)
            put(printer, field->list->between);
        put(printer, field->list->before_each);
        print_value(printer, field->sort, element);
    }
    if (list->count == 1)
        put(printer, field->list->after_single);
}

/* Whether the model would have left the key out. */
static bool is_needless(const Field *field, const VfJson *value)
{
    if (field->presence != FIELD_OPTIONAL)
        return false;
    if (value->type == VF_JSON_BOOL)
        return !vf_json_is_true(value);
    return value->type == VF_JSON_ARRAY && value->count == 0;
}

static void print_field(Printer *printer, const Node *node, guint index)
{
    const Field *field = &node->rule->fields[index];
    const VfJson *value = node->values[index];
    if (is_absent(node, index))
        return;

    if (!value) {
        g_string_append_printf(printer->out, "missing!(%s)", field->key);
    } else if (is_needless(field, value)) {
        g_string_append_printf(printer->out, "needless!(%s: ", field->key);
        print_json(printer, value);
        put(printer, ")");
    } else if (field->list) {
        print_list(printer, field, value);
    } else {
        print_value(printer, field->sort, value);
    }
}

/* The field that the first `$` in `text` names. */
static guint next_field(const Node *node, const char *text)
{
    const char *key = strchr(text, '$') + 1;
    return field_index(node->rule, key, strspn(key, KEY_CHARACTERS));
}

void print_text(Printer *printer, const Node *node, const char *text)
{
    bool is_in_backquotes = false;
    for (const char *at = text; *at; at++) {
        if (*at == '$') {
            print_field(printer, node, next_field(node, at));
            at += strspn(at + 1, KEY_CHARACTERS);
        } else if (*at != '`') {
            g_string_append_c(printer->out, *at);
        } else if (!is_in_backquotes && is_absent(node, next_field(node, at))) {
            at = strchr(at + 1, '`');
        } else {
            is_in_backquotes = !is_in_backquotes;
        }
    }
}

static bool takes_whole_content(const Rule *rule)
{
    return rule->field_count == 1 && rule->fields[0].key[0] == '\0';
}

/* Gives each field its first member. Returns whether those are all, and in the model's order. */
static bool read_members(Node *node, const VfJson *object)
{
    bool is_regular = true;
    guint previous = 0;
    VF_JSON_EACH (member, object) {
        guint i = 0;
        while (i < node->rule->field_count && !is_key(member, node->rule->fields[i].key))
            i++;

        if (i == node->rule->field_count || node->values[i]) {
            is_regular = false;
            continue;
        }
        if (i < previous)
            is_regular = false;
        node->values[i] = member;
        previous = i;
    }
    return is_regular;
}

static bool is_field_of(const Node *node, const VfJson *member)
{
    for (guint i = 0; i < node->rule->field_count; i++)
        if (node->values[i] == member)
            return true;
    return false;
}

/* Lists the keys in their order, with the values that the form has no place for. */
static void print_keys(Printer *printer, const Node *node, const VfJson *object)
{
    put(printer, "#[keys(" OPEN);
    VF_JSON_EACH (member, object) {
        if (member->index > 0)
            put(printer, "," BREAK);
        g_string_append_len(printer->out, member->key, member->key_length);
        if (!is_field_of(node, member)) {
            put(printer, ": ");
            print_json(printer, member);
        }
    }
    put(printer, CLOSE ")] ");
}

static bool print_by_rule(Printer *printer, const Rule *rule, const VfJson *content)
{
    /* A kind that adds no text must not hide around a misfit or a placeholder. */
    const Form *form = rule->form;
    if (g_str_equal(form->text, "$")) {
        if (content_of(content, "unsupported"))
            return false;
        return try_print(printer, rule->fields[0].sort, content);
    }

    Node node = {.rule = rule};
    if (takes_whole_content(rule))
        node.values[0] = content;
    else if (content->type != VF_JSON_OBJECT)
        return false;
    else if (!read_members(&node, content))
        print_keys(printer, &node, content);

    if (!form->shorthand || !form->shorthand(printer, &node))
        print_text(printer, &node, form->text);
    return true;
}

static bool try_print(Printer *printer, const Sort *sort, const VfJson *value)
{
    if (printer->is_label && printer->out->len > MAX_LABEL)
        return true;
    if (print_placeholder(printer, value))
        return true;
    if (sort->print)
        return sort->print(printer, value);

    for (guint i = 0; i < sort->rules.len; i++) {
        const Rule *rule = sort->rules.at[i];
        const Form *form = rule->form;
        if (!form->kind)
            return print_by_rule(printer, rule, value);

        if (!form->fields && is_string(value, form->kind)) {
            put(printer, form->text);
            return true;
        }

        const VfJson *content = content_of(value, form->kind);
        if (form->fields && content)
            return print_by_rule(printer, rule, content);
    }
    return false;
}

static void print_value(Printer *printer, const Sort *sort, const VfJson *value)
{
    if (!try_print(printer, sort, value))
        print_misfit(printer, value);
}

bool try_print_as(Printer *printer, const char *sort, const VfJson *value)
{
    return try_print(printer, g_hash_table_lookup(printer->sorts, sort), value);
}

void print_as(Printer *printer, const char *sort, const VfJson *value)
{
    print_value(printer, g_hash_table_lookup(printer->sorts, sort), value);
}
