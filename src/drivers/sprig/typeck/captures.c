/* From the places that a closure uses to those that it captures, by the rules that the Rust
 * Reference gives under "Closure types". */
#include "signatures/signature.h"
#include "typeck/common.h"

typedef enum {
    PLACE_BEFORE,
    PLACE_AFTER,
    PLACE_OVERLAPS,
    PLACE_UNRELATED, /* of another variable */
} PlaceOrder;

static const Projection *projection_at(const Place *place, guint index)
{
    return place->projections.at[index];
}

static bool is_deref_of(const Place *place, guint index, TypeKind kind)
{
    return projection_at(place, index)->kind == PROJECT_DEREF &&
           place_type(place, index)->kind == kind;
}

static UseMode stronger_use(UseMode a, UseMode b)
{
    if (a == USE_VALUE || b == USE_VALUE)
        return USE_VALUE;
    if (a == USE_REF_MUT || b == USE_REF_MUT)
        return USE_REF_MUT;
    return USE_REF;
}

/* Nothing is captured inside an array, a union or what a raw pointer points to, and nothing in a
 * packed struct is borrowed. */
static bool ends_capture(const Place *place, guint index)
{
    const Type *type = place_type(place, index);
    if (projection_at(place, index)->kind == PROJECT_INDEX || type->kind == TY_POINTER)
        return true;
    if (type->kind != TY_ADT)
        return false;

    if (def_is(type->def, N_UNION))
        return true;
    return place->mode != USE_VALUE && has_repr(type->def->node, "packed");
}

static void keep_safe_part(Place *place)
{
    /* To write through a raw pointer, it is enough to read it. */
    for (guint i = 0; i < place->projections.len; i++)
        if (place->mode == USE_REF_MUT && is_deref_of(place, i, TY_POINTER))
            place->mode = USE_REF;

    for (guint i = 0; i < place->projections.len; i++) {
        if (ends_capture(place, i)) {
            place->projections.len = i;
            return;
        }
    }
}

/* Behind a shared reference, a field is no better than the whole. */
static void stop_at_shared_reference(Place *place)
{
    guint length = place->projections.len;
    while (length > 0 && projection_at(place, length - 1)->kind != PROJECT_DEREF)
        length--;
    if (length == 0)
        return;

    const Type *pointer = place_type(place, length - 1);
    if (pointer->kind == TY_REF && !is_mutable_pointer(pointer))
        place->projections.len = length;
}

static void stop_before_first_deref(Place *place)
{
    for (guint i = 0; i < place->projections.len; i++) {
        if (projection_at(place, i)->kind == PROJECT_DEREF) {
            place->projections.len = i;
            return;
        }
    }
}

/* Nothing can be moved out of a type that has a destructor. */
static void stop_at_destructor(Checker *c, Place *place)
{
    guint length = place->projections.len;
    if (length == 0 || implements_lang(c, "copy", place_type(place, length)))
        return;

    for (guint i = 0; i < length; i++) {
        Type *type = place_type(place, i);
        if (type->kind == TY_ADT && implements_lang(c, "drop", type)) {
            place->projections.len = i;
            return;
        }
    }
}

/* By the first field in which they differ. */
static PlaceOrder compare_places(const Place *a, const Place *b)
{
    if (a->variable != b->variable)
        return PLACE_UNRELATED;

    guint common = MIN(a->projections.len, b->projections.len);
    for (guint i = 0; i < common; i++) {
        guint left = projection_at(a, i)->index;
        guint right = projection_at(b, i)->index;
        if (left < right)
            return PLACE_BEFORE;
        if (left > right)
            return PLACE_AFTER;
    }
    return PLACE_OVERLAPS;
}

static void insert_capture(Checker *c, VfList *captures, guint position, Place *place)
{
    push(c, captures, place);
    for (guint i = captures->len - 1; i > position; i--)
        captures->at[i] = captures->at[i - 1];
    captures->at[position] = place;
}

/* A variable's places stay together and in the order of their fields, and none holds another. */
static void add_capture(Checker *c, VfList *captures, Place *place)
{
    c->program->steps_left -= captures->len;
    guint kept = 0;
    guint position = 0;
    bool has_position = false;

    EACH (Place, other, *captures) {
        PlaceOrder order = compare_places(other, place);
        if (order == PLACE_BEFORE) {
            position = kept + 1;
            has_position = true;
        } else if (order != PLACE_UNRELATED && !has_position) {
            position = kept;
            has_position = true;
        }

        if (order == PLACE_OVERLAPS) {
            place->projections.len = MIN(place->projections.len, other->projections.len);
            place->mode = stronger_use(place->mode, other->mode);
        } else {
            captures->at[kept++] = other;
        }
    }

    captures->len = kept;
    insert_capture(c, captures, has_position ? position : kept, place);
}

Type *captured_type(Checker *c, const Place *place)
{
    Type *type = place_type(place, place->projections.len);
    if (place->mode == USE_VALUE)
        return type;
    return reference_to(c, place->mode == USE_REF_MUT ? F_MUTABLE : 0, type);
}

static void complete_closure_type(Checker *c, const Type *closure, VfList captures,
                                  UseMode strongest)
{
    static const ClosureKind KINDS[] = {
        [USE_REF] = KIND_FN,
        [USE_REF_MUT] = KIND_FN_MUT,
        [USE_VALUE] = KIND_FN_ONCE,
    };
    if (closure_kind(closure) == KIND_UNKNOWN) {
        Type *kind = closure_kind_type(c->session, KINDS[strongest]);
        unify(c->in, type_arg(closure, CLOSURE_KIND), kind);
    }

    Type *tuple = type_unit(c->session);
    EACH (Place, place, captures)
        push(c, &tuple->args, captured_type(c, place));
    if (!unify(c->in, type_arg(closure, CLOSURE_CAPTURES), tuple))
        abandon(c->in, "closure that captures itself");
}

/* `type` is that of an `async` block or closure. */
static void complete_coroutine_type(Checker *c, const Node *owner, const Type *type)
{
    record_witness(c, owner);

    if (type->kind == TY_CLOSURE)
        type = type_last_arg(type_arg(type, CLOSURE_SIGNATURE));
    if (type->kind == TY_COROUTINE)
        unify(c->in, type_arg(type, COROUTINE_ARGS),
              type_new(c->session, TY_TUPLE, NULL, c->own_args));
}

void infer_captures(Checker *c, Node *closure, VfList uses)
{
    Typed *result = typed_of(c, closure);
    UseMode strongest = USE_REF;

    EACH (Place, place, uses) {
        step_in(c->in);
        keep_safe_part(place);
        stop_at_shared_reference(place);

        /* `move` changes how a place is captured, and not the closure's kind. */
        strongest = stronger_use(strongest, place->mode);
        if (closure->flags & F_MOVE)
            place->mode = USE_VALUE;
        if (place->mode == USE_VALUE) {
            stop_before_first_deref(place);
            stop_at_destructor(c, place);
        }

        add_capture(c, &result->captures, place);
        step_out(c->in);
    }

    const Type *type = shallow_resolve(result->type);
    if (type->kind == TY_CLOSURE)
        complete_closure_type(c, type, result->captures, strongest);
    if (closure->flags & F_ASYNC)
        complete_coroutine_type(c, closure, type);
}
