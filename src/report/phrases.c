/* Puts differences and causes into words. */
#include "internal.h"

static const char *const SHAPE_PHRASES[VF_SHAPE_TYPE_COUNT] = {
    [VF_SHAPE_NOTHING] = "nothing",  [VF_SHAPE_NULL] = "null",       [VF_SHAPE_BOOL] = "a boolean",
    [VF_SHAPE_NUMBER] = "a number",  [VF_SHAPE_STRING] = "a string", [VF_SHAPE_ARRAY] = "a list",
    [VF_SHAPE_OBJECT] = "an object",
};

const char *vf_side_phrase(VfSide side)
{
    return side == VF_ORACLE ? "the oracle" : "the subject";
}

static const char *where_phrase(const VfSignature *signature)
{
    return signature->where ? signature->where : "the top";
}

static char *shape_phrase(const VfSignature *signature, VfSide side)
{
    VfShape shape = signature->shapes[side];
    GString *phrase = g_string_new(NULL);
    if (shape.type == VF_SHAPE_NODE)
        g_string_append_printf(phrase, "`%s`", shape.node_kind);
    else
        g_string_append(phrase, SHAPE_PHRASES[shape.type]);

    if (signature->labels[side])
        g_string_append_printf(phrase, " (%s)", signature->labels[side]);
    return g_string_free(phrase, FALSE);
}

/* A string keeps its escapes, but not its quotes. */
static char *value_phrase(const char *spelled)
{
    if (*spelled != '"')
        return g_strdup(spelled);
    return g_strdup_printf("`%.*s`", (int)strlen(spelled) - 2, spelled + 1);
}

char *vf_values_text(const VfSignature *signature)
{
    if (!signature->values[VF_ORACLE] || !signature->values[VF_SUBJECT])
        return NULL;

    g_autofree char *oracle = value_phrase(signature->values[VF_ORACLE]);
    g_autofree char *subject = value_phrase(signature->values[VF_SUBJECT]);
    return g_strdup_printf("%s for the oracle and %s for the subject", oracle, subject);
}

static char *scalars_text(const VfSignature *signature)
{
    g_autofree char *values = vf_values_text(signature);
    if (!values)
        return g_strdup_printf("at %s, the values differ", where_phrase(signature));
    if (!signature->where)
        return g_strdup_printf("the values differ: %s", values);
    if (!signature->name || !*signature->name)
        return g_strdup_printf("%s is %s", signature->where, values);

    const char *article = strchr("aeio", *signature->name) ? "an" : "a";
    return g_strdup_printf("%s %s is %s", article, signature->name, values);
}

static char *reference_text(const VfSignature *signature)
{
    g_autofree char *values = vf_values_text(signature);
    if (!values)
        return g_strdup_printf("%s refers to something else", where_phrase(signature));
    return g_strdup_printf("%s is %s", where_phrase(signature), values);
}

static char *wrapper_text(const VfSignature *signature)
{
    const char *side = vf_side_phrase(signature->side);
    if (!signature->values[signature->side])
        return g_strdup_printf("only %s has `%s` around a node", side, signature->name);

    g_autofree char *value = value_phrase(signature->values[signature->side]);
    return g_strdup_printf("only %s has `%s` (%s) around a node", side, signature->name, value);
}

static char *error_text(const VfSignature *signature)
{
    bool in_oracle = signature->shapes[VF_ORACLE].type != VF_SHAPE_NOTHING;
    bool in_subject = signature->shapes[VF_SUBJECT].type != VF_SHAPE_NOTHING;
    VfSide side = in_oracle ? VF_ORACLE : VF_SUBJECT;
    VfSide other = in_oracle ? VF_SUBJECT : VF_ORACLE;

    g_autoptr(GString) error = g_string_new("an error");
    if (signature->labels[side])
        g_string_append_printf(error, " (%s)", signature->labels[side]);

    if (in_oracle && in_subject)
        return g_strdup_printf("the two sides report %s differently", error->str);
    return g_strdup_printf("%s reports %s where %s has none", vf_side_phrase(side), error->str,
                           vf_side_phrase(other));
}

static char *shapes_text(const VfSignature *signature, VfOpenPart open_part)
{
    const char *where = where_phrase(signature);
    g_autofree char *oracle = shape_phrase(signature, VF_ORACLE);
    g_autofree char *subject = shape_phrase(signature, VF_SUBJECT);

    switch (open_part) {
    case VF_OPEN_WHERE:
        return g_strdup_printf("the oracle has %s where the subject has %s", oracle, subject);
    case VF_OPEN_ORACLE_SHAPE:
        return g_strdup_printf("at %s, the subject has %s, whatever the oracle has", where,
                               subject);
    case VF_OPEN_SUBJECT_SHAPE:
        return g_strdup_printf("at %s, the oracle has %s, whatever the subject has", where, oracle);
    case VF_OPEN_VALUES:
    case VF_OPEN_NOTHING:
        break;
    }
    return g_strdup_printf("at %s, the oracle has %s and the subject %s", where, oracle, subject);
}

static char *failure_text(const VfSignature *signature)
{
    const char *side = vf_side_phrase(signature->side);
    if (signature->crash_place)
        return g_strdup_printf("%s %s at %s", side, signature->name, signature->crash_place);
    if (signature->crash_message)
        return g_strdup_printf("%s %s: %s", side, signature->name, signature->crash_message);
    return g_strdup_printf("%s %s", side, signature->name);
}

static char *message_text(const VfSignature *signature)
{
    g_autoptr(GString) message = g_string_new(NULL);
    const char *spelled = signature->values[signature->side];
    if (spelled)
        vf_json_unquote(message, spelled, strlen(spelled));
    else
        g_string_append(message, signature->crash_message);
    return g_strdup_printf("%s %s: %s", vf_side_phrase(signature->side), signature->name,
                           message->str);
}

static char *extra_line_text(const VfSignature *signature)
{
    const char *line = signature->labels[signature->side];
    if (!line)
        return g_strdup_printf("in %s, the subject stops early", signature->where);

    const char *verb = signature->side == VF_SUBJECT ? "adds" : "leaves out";
    if (!*line)
        return g_strdup_printf("in %s, the subject %s an empty line", signature->where, verb);
    return g_strdup_printf("in %s, the subject %s a line like `%s`", signature->where, verb, line);
}

static char *words_text(const VfSignature *signature)
{
    const char *oracle = signature->labels[VF_ORACLE];
    const char *subject = signature->labels[VF_SUBJECT];
    if (!oracle)
        return g_strdup_printf("in %s, the subject has `%s`, whatever the oracle has",
                               signature->where, subject);
    if (!subject)
        return g_strdup_printf("in %s, the oracle has `%s`, whatever the subject has",
                               signature->where, oracle);
    if (!*oracle)
        return g_strdup_printf("in %s, the subject adds `%s`", signature->where, subject);
    if (!*subject)
        return g_strdup_printf("in %s, the subject leaves out `%s`", signature->where, oracle);
    return g_strdup_printf("in %s, the oracle has `%s` and the subject `%s`", signature->where,
                           oracle, subject);
}

static char *file_text(const VfSignature *signature)
{
    if (signature->labels[VF_ORACLE] && signature->labels[VF_SUBJECT])
        return g_strdup_printf("%s differs in its kind or its target", signature->where);

    VfSide side = signature->labels[VF_ORACLE] ? VF_ORACLE : VF_SUBJECT;
    return g_strdup_printf("only %s leaves %s", vf_side_phrase(side), signature->where);
}

static char *pattern_text(const VfPattern *pattern)
{
    const VfSignature *signature = &pattern->signature;
    const char *side = vf_side_phrase(signature->side);

    switch (signature->kind) {
    case VF_DIFFERENCE_SHAPE:
        return shapes_text(signature, pattern->open_part);
    case VF_DIFFERENCE_ORDER:
        return g_strdup_printf("at %s, the order differs", where_phrase(signature));
    case VF_DIFFERENCE_WRAPPER:
        return wrapper_text(signature);
    case VF_DIFFERENCE_ERROR:
        return error_text(signature);
    case VF_DIFFERENCE_REFERENCE:
        return reference_text(signature);
    case VF_DIFFERENCE_PLACEHOLDER:
        return g_strdup_printf("%s left out: %s", side, signature->name);
    case VF_DIFFERENCE_FAILURE:
        return failure_text(signature);
    case VF_DIFFERENCE_TIMEOUT:
        return g_strdup_printf("%s ran out of time", side);
    case VF_DIFFERENCE_MESSAGE:
        return message_text(signature);
    case VF_DIFFERENCE_ENDING:
        return g_strdup_printf("the oracle %s and the subject %s", signature->labels[VF_ORACLE],
                               signature->labels[VF_SUBJECT]);
    case VF_DIFFERENCE_WHITE_SPACE:
        return g_strdup_printf("in %s, only white space differs", signature->where);
    case VF_DIFFERENCE_LINE_ORDER:
        return g_strdup_printf("in %s, only the order of the lines differs", signature->where);
    case VF_DIFFERENCE_EXTRA_LINE:
        return extra_line_text(signature);
    case VF_DIFFERENCE_LINE_VALUES:
        return g_strdup_printf("in %s, a line like `%s` has other values", signature->where,
                               signature->name);
    case VF_DIFFERENCE_WORD_ORDER:
        return g_strdup_printf("in %s, a line has its words in another order", signature->where);
    case VF_DIFFERENCE_WORDS:
        return words_text(signature);
    case VF_DIFFERENCE_FILE:
        return file_text(signature);
    default:
        return scalars_text(signature);
    }
}

char *vf_difference_text(const VfDifference *difference)
{
    VfPattern pattern = {.signature = difference->signature, .open_part = VF_OPEN_NOTHING};
    return pattern_text(&pattern);
}

char *vf_difference_kind_text(const VfDifference *difference)
{
    VfDifference plain = {.signature = vf_signature_without_values(&difference->signature)};
    return vf_difference_text(&plain);
}

char *vf_cause_text(const VfCause *cause)
{
    g_autofree char *text = pattern_text(&cause->pattern);

    /* Without names, a reference says too little. */
    const VfPattern *pattern = &cause->pattern;
    bool lacks_names =
        pattern->signature.kind == VF_DIFFERENCE_REFERENCE && pattern->open_part == VF_OPEN_VALUES;
    if (!lacks_names || !cause->example_difference)
        return g_steal_pointer(&text);

    g_autofree char *values = vf_values_text(&cause->example_difference->signature);
    return values ? g_strdup_printf("%s, such as %s", text, values) : g_steal_pointer(&text);
}
