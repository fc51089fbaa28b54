/* Functions, closures and their parameters. */
#include "lowering.h"

/* A body as the program wrote it, before the desugaring of `async`. */
typedef struct {
    VfList patterns;   /* of the parameters, lowered */
    const Dump *value; /* a HIR expression */
} SourceBody;

static RrNode *named_param(const Lowering *l, const char *name, RrNode *ty)
{
    return rr_set_text(NODE(l, RR_PARAM, {RR_F_TY, ty}), RR_F_NAME, name);
}

RrNode *param_from_pattern(const Lowering *l, RrNode *pattern, RrNode *ty)
{
    RrNode *param = named_param(l, "_", ty);
    if (is_plain_binding(pattern))
        return declare_plain_binding(param, pattern);

    if (pattern->kind != RR_WILDCARD)
        rr_set(param, RR_F_PATTERN, pattern);
    return param;
}

/* For a function without a body. Depending on the release, `ident` is an Ident that may be empty,
 * or an Option of one. */
static RrNode *param_from_ident(const Lowering *l, const Dump *ident, RrNode *ty)
{
    if (dump_is(ident, "None"))
        return named_param(l, "_", ty);
    if (dump_is(ident, "Some"))
        ident = ident->first;

    const char *name = ident_name(l->arena, ident);
    return named_param(l, *name ? name : "_", ty);
}

static SourceBody read_plain_body(const Lowering *l, const Dump *body)
{
    SourceBody source = {.value = dump_get(body, "value")};
    DUMP_EACH (param, dump_get(body, "params")) {
        const Dump *thir_param = thir_find(l->program->thir, param).node;
        const Dump *thir_pattern = dump_some(dump_get(thir_param, "pat"));
        RrNode *pattern = lower_pattern(l, dump_get(param, "pat"), thir_pattern);
        vf_list_push(l->arena, &source.patterns, pattern);
    }
    return source;
}

/* Whether this `let` binds a variable that is the initialiser of the next one. */
static bool is_temporary_for_next(const Dump *let_stmt)
{
    const Dump *next_init = hir_res(dump_path(let_stmt->next, "kind.0.init.0"));
    const Dump *bound_id = dump_path(let_stmt, "kind.0.pat.kind.1");
    return next_init && hir_id_key(next_init) == hir_id_key(bound_id);
}

/* `async fn f(a: A, (b, c): B) VALUE` is
 *
 *     fn f(a: A, arg1: B) { async { let a = a; let arg1 = arg1; let (b, c) = arg1; VALUE } }
 */
static SourceBody read_async_body(const Lowering *l, const Dump *body)
{
    const Dump *coroutine_body = hir_body(l->hir, dump_path(body, "value.kind.0"));
    const Dump *block = dump_path(coroutine_body, "value.kind.0");

    SourceBody source = {.value = dump_path(block, "expr.0")};
    DUMP_EACH (let_stmt, dump_get(block, "stmts")) {
        if (is_temporary_for_next(let_stmt))
            continue;
        RrNode *pattern = lower_pattern_of(l, dump_path(let_stmt, "kind.0"));
        vf_list_push(l->arena, &source.patterns, pattern);
    }
    return source;
}

static SourceBody read_body(const Lowering *l, const Dump *body, bool is_async)
{
    return is_async ? read_async_body(l, body) : read_plain_body(l, body);
}

static void set_qualifiers(const Lowering *l, RrNode *node, const Dump *header)
{
    rr_set_number(node, RR_F_CONST, dump_is(dump_get(header, "constness"), "Const"));
    rr_set_number(node, RR_F_ASYNC, dump_is(dump_get(header, "asyncness"), "Async"));

    /* Newer releases say Normal(Unsafe). */
    const Dump *safety = dump_get(header, "safety");
    rr_set_number(node, RR_F_UNSAFE, dump_is(safety, "Unsafe") || dump_find(safety, "Unsafe"));

    /* In an `extern` block, the ABI is printed with the block. */
    if (!dump_is(l->item->node, "ForeignItem"))
        rr_set_text(node, RR_F_ABI, lower_abi(l, dump_get(header, "abi")));
}

/* The names follow the signature: Fn(signature, names, …) in an `extern` block, and
 * Fn(signature, Required(names)) in a trait. */
static void add_declared_params(const Lowering *l, RrNode *node, const Dump *signature)
{
    const Dump *names = signature->next;
    if (dump_is(names, "Required"))
        names = names->first;

    guint index = 0;
    DUMP_EACH (input, dump_path(signature, "decl.inputs")) {
        RrNode *param = param_from_ident(l, dump_at(names, index), lower_hir_ty(l, input));
        rr_push(l->arena, node, RR_F_PARAMS, set_span(l, param, input));
        index++;
    }
}

/* If the body is a closure of the kind Coroutine(DESUGARING), returns DESUGARING. */
static const Dump *body_desugaring(const Dump *body)
{
    const Dump *kind = dump_path(body, "value.kind");
    return dump_is(kind, "Closure") ? dump_path(kind, "0.kind.0") : NULL;
}

static void add_body_and_params(const Lowering *l, RrNode *node, const Dump *signature,
                                const Dump *body)
{
    /* A `gen fn` is desugared as an `async fn` is, to Coroutine(Desugared(Gen, Fn)). */
    const Dump *desugaring = body_desugaring(body);
    bool is_desugared = dump_is(desugaring, "Desugared") && dump_find(desugaring, "Fn");
    bool is_gen = is_desugared && dump_is(desugaring->first, "Gen");
    rr_set_number(node, RR_F_GEN, is_gen);

    SourceBody source = read_body(l, body, is_gen || rr_get_number(node, RR_F_ASYNC));
    rr_set(node, RR_F_BODY, lower_expr(l, source.value));

    guint index = 0;
    DUMP_EACH (input, dump_path(signature, "decl.inputs")) {
        RrNode *ty = lower_hir_ty(l, input);
        RrNode *param = NULL;
        if (index < source.patterns.len)
            param = param_from_pattern(l, source.patterns.at[index], ty);
        else
            param = placeholder(l, "parameter without a pattern");

        rr_push(l->arena, node, RR_F_PARAMS, set_span(l, param, input));
        index++;
    }
}

RrNode *lower_function(const Lowering *l)
{
    const Dump *signature = dump_find(l->item->kind, "FnSig");
    if (!signature)
        return placeholder(l, "function without a signature");

    const Dump *decl = dump_get(signature, "decl");
    RrNode *node = NODE(l, RR_FN, {RR_F_DEF, rr_def(l->arena, l->item)});
    rr_set_text(node, RR_F_NAME, l->item->name);
    rr_set_number(node, RR_F_VARIADIC, hir_is_variadic(decl));
    lower_generics(l, node);
    set_qualifiers(l, node, dump_get(signature, "header"));
    if (is_delegation(decl))
        return lower_delegation(l, node, decl);

    rr_set(node, RR_F_RETURN_TY, lower_return_type(l, decl));
    const Dump *body = hir_body(l->hir, l->item->kind);
    if (dump_is(dump_at(body_desugaring(body), 0), "AsyncGen"))
        return placeholder(l, "`async gen` function");
    if (body)
        add_body_and_params(l, node, signature, body);
    else
        add_declared_params(l, node, signature);
    return node;
}

/* An upvar is the captured place, inside a Borrow unless it is captured by value. */
static RrNode *lower_capture(const Lowering *l, TypedExpr upvar)
{
    TypedExpr place = upvar;
    const char *mode = "value";
    if (dump_is(upvar.kind, "Borrow")) {
        place = operand_of(upvar, "arg");
        mode = dump_is(dump_get(upvar.kind, "borrow_kind"), "Mut") ? "ref_mut" : "ref";
    }

    /* The program doesn't write the place, so it has no HIR node. */
    place.hir = NULL;
    RrNode *node = NODE(l, RR_CAPTURE, {RR_F_PLACE, lower_typed_expr(l, place)});
    return rr_set_text(node, RR_F_MODE, mode);
}

/* The signature is the last of the type's arguments that has the ABI "rust-call". It reads
 * `fn((PARAMS)) -> RESULT`, or for an async closure `fn(resume, (PARAMS)) -> (yield, RESULT)`. */
static const Ty *closure_signature(const Ty *closure)
{
    for (int i = (int)closure->args.len - 1; i >= 0; i--) {
        const Ty *arg = ty_arg(closure, i);
        if (g_strcmp0(arg->abi, "rustcall") == 0)
            return arg;
    }

    /* Past the last argument, this gives a TY_UNKNOWN. */
    return ty_arg(closure, (int)closure->args.len);
}

static RrNode *lower_closure_body(const Lowering *l, const Dump *body, const Ty *closure_ty)
{
    bool is_async = closure_ty->kind == TY_ASYNC_CLOSURE;
    const Ty *signature = closure_signature(closure_ty);
    const Ty *param_tuple = ty_arg(signature, -2);
    const Ty *result = ty_arg(signature, -1);
    if (is_async)
        result = ty_arg(result, 1);

    RrNode *node = NODE(l, RR_CLOSURE, {RR_F_RETURN_TY, lower_ty(l, result)});
    rr_set_number(node, RR_F_ASYNC, is_async);

    SourceBody source = read_body(l, body, is_async);
    rr_set(node, RR_F_BODY, lower_expr(l, source.value));
    for (guint i = 0; i < source.patterns.len; i++) {
        RrNode *ty = lower_ty(l, ty_arg(param_tuple, (int)i));
        rr_push(l->arena, node, RR_F_PARAMS, param_from_pattern(l, source.patterns.at[i], ty));
    }
    return node;
}

/* `#[coroutine] |x| …`, or a `gen` block. */
static RrNode *lower_coroutine_body(const Lowering *l, const Dump *body, const char *kind)
{
    SourceBody source = read_plain_body(l, body);
    RrNode *result = lower_type_of(l, typed_expr_of(l, source.value).thir);
    RrNode *node = NODE(l, RR_CLOSURE, {RR_F_RETURN_TY, result});
    rr_set_text(node, RR_F_COROUTINE, kind);

    /* It has at most one parameter, the value that it is resumed with. */
    if (source.patterns.len > 0) {
        const Dump *thir_param = thir_find(l->program->thir, dump_path(body, "params.0")).node;
        RrNode *ty = lower_type_of(l, thir_param);
        rr_push(l->arena, node, RR_F_PARAMS, param_from_pattern(l, source.patterns.at[0], ty));
    }
    return rr_set(node, RR_F_BODY, lower_expr(l, source.value));
}

typedef struct {
    const char *name; /* rustc's */
    const char *kind; /* the model's */
} CoroutineRule;

static const CoroutineRule COROUTINES[] = {
    {.name = "Movable", .kind = "movable"},
    {.name = "Static", .kind = "static"},
    {.name = "Gen", .kind = "gen"},
};

RrNode *lower_closure(const Lowering *l, TypedExpr expr)
{
    const Dump *closure = dump_path(expr.hir, "kind.0");
    const Ty *ty = type_of(l, expr.thir);

    /* Coroutine(Coroutine(movability)), or Coroutine(Desugared(Async, …)), or Gen, or AsyncGen. */
    const Dump *coroutine = dump_path(closure, "kind.0.0");
    if (dump_is(coroutine, "AsyncGen"))
        return placeholder(l, "`async gen` block");
    const CoroutineRule *rule = DUMP_ROW(coroutine, COROUTINES);

    RrNode *node = NULL;
    if (rule)
        node = lower_coroutine_body(l, hir_body(l->hir, closure), rule->kind);
    else if (ty->kind == TY_COROUTINE)
        node = NODE(l, RR_ASYNC, {RR_F_BODY, lower_body(l, closure)});
    else
        node = lower_closure_body(l, hir_body(l->hir, closure), ty);

    rr_set_number(node, RR_F_MOVE, dump_is(dump_get(closure, "capture_clause"), "Value"));
    DUMP_EACH (upvar, dump_path(expr.kind, "0.upvars"))
        rr_push(l->arena, node, RR_F_CAPTURES, lower_capture(l, typed_expr_at(expr, upvar)));
    return rr_set(node, RR_F_TY, lower_ty(l, ty));
}
