/* A reference to a field of a packed struct may be unaligned (E0793). */
#include "borrowck/dataflow.h"
#include "consteval/consteval.h"
#include "expand/attributes.h"

/* The N of `#[repr(packed(N))]`, which is 1 if it is left out; 0 if the type is not packed. */
static guint64 packing_of(const Type *type)
{
    if (type->kind != TY_ADT)
        return 0;

    EACH (Node, attribute, type->def->node->attributes) {
        if (!attribute_is(attribute, "repr"))
            continue;

        TokenRange hints = attribute_arguments(attribute);
        while (hints.begin < hints.end) {
            TokenRange hint = take_argument(&hints);
            if (hint.begin == hint.end || !token_is(hint.begin, "packed"))
                continue;

            const Token *number = hint.begin + 2;
            return number < hint.end ? g_ascii_strtoull(number->text, NULL, 10) : 1;
        }
    }
    return 0;
}

/* The most that is sure of the place's alignment, or 0 if it is in no packed struct. */
static guint64 promised_alignment(const MirPlace *place)
{
    guint64 alignment = 0;
    for (; place->base && place->kind != PLACE_DEREF; place = place->base) {
        guint64 packing = packing_of(place->base->type);
        if (packing && (!alignment || packing < alignment))
            alignment = packing;
    }
    return alignment;
}

static bool needs_more_than(Flow *flow, Type *type, guint64 alignment)
{
    Layout layout;
    if (find_layout(flow->c->program, type, &layout))
        return layout.align > alignment;
    return type->kind == TY_PARAM;
}

void check_packed_references(Flow *flow)
{
    EACH (Statement, statement, flow->body->statements) {
        if (!statement->makes_reference)
            continue;

        const MirPlace *place = statement->place;
        guint64 alignment = promised_alignment(place);
        if (!alignment || !needs_more_than(flow, place->type, alignment))
            continue;

        if (is_reachable(flow, statement))
            report_place(flow, statement->span, place, "reference that may be unaligned");
    }
}
