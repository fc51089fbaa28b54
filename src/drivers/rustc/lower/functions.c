/* Functions, closures and their parameters. */
#include "lowering.h"

static RrNode *lower_param(const Lowering *l, RrNode *pattern, RrNode *ty)
{
    RrNode *param = rr_set_text(NODE(l, RR_PARAM, {RR_F_TY, ty}), RR_F_NAME, "_");
    if (!is_plain_binding(pattern))
        return pattern->kind == RR_WILDCARD ? param : rr_set(param, RR_F_PATTERN, pattern);
    rr_set_number(param, RR_F_MUTABLE, rr_get_number(pattern, RR_F_MUTABLE));
    return rr_set_local(param, rr_get_text(pattern, RR_F_NAME), pattern->handle);
}

static RrNode *lower_param_pattern(const Lowering *l, const Dump *param)
{
    const Dump *typed = thir_find(l->program->thir, param).node;
    return lower_pattern(l, dump_get(param, "pat"), dump_some(dump_get(typed, "pat")));
}

static bool is_moved_on_by(const Dump *let, const Dump *next)
{
    const Dump *source = hir_res(dump_path(next, "kind.0.init.0"));
    return source && hir_id_key(source) == hir_id_key(dump_path(let, "kind.0.pat.kind.1"));
}

/* Adds the patterns of the parameters and returns the value, as they were written. An async body is
 * `async { let a = a; let arg1 = arg1; let (b, c) = arg1; value }`. */
static const Dump *open_body(const Lowering *l, const Dump *body, bool is_async, VfList *patterns)
{
    if (!is_async) {
        DUMP_EACH (param, dump_get(body, "params"))
            vf_list_push(l->arena, patterns, lower_param_pattern(l, param));
        return dump_get(body, "value");
    }
    const Dump *block =
        dump_path(hir_body(l->hir, dump_path(body, "value.kind.0")), "value.kind.0");
    DUMP_EACH (let, dump_get(block, "stmts"))
        if (!is_moved_on_by(let, let->next))
            vf_list_push(l->arena, patterns, lower_pattern_of(l, dump_path(let, "kind.0")));
    return dump_path(block, "expr.0");
}

static RrNode *lower_declared_param(const Lowering *l, const Dump *ident, RrNode *ty)
{
    const char *name = ident_name(l->arena, dump_is(ident, "Some") ? ident->first : ident);
    bool is_named = *name && !dump_is(ident, "None");
    return rr_set_text(NODE(l, RR_PARAM, {RR_F_TY, ty}), RR_F_NAME, is_named ? name : "_");
}

static void set_qualifiers(const Lowering *l, RrNode *node, const Dump *header)
{
    const Dump *safety = dump_get(header, "safety");
    rr_set_number(node, RR_F_CONST, dump_is(dump_get(header, "constness"), "Const"));
    rr_set_number(node, RR_F_ASYNC, dump_is(dump_get(header, "asyncness"), "Async"));
    rr_set_number(node, RR_F_UNSAFE, dump_is(safety, "Unsafe") || dump_find(safety, "Unsafe"));
    if (!dump_is(l->item->node, "ForeignItem"))
        rr_set_text(node, RR_F_ABI, lower_abi(l, dump_get(header, "abi")));
}

RrNode *lower_function(const Lowering *l)
{
    const Dump *signature = dump_find(l->item->kind, "FnSig"), *decl = dump_get(signature, "decl");
    if (!signature)
        return placeholder(l, "function without a signature");
    RrNode *node = NODE(l, RR_FN, {RR_F_DEF, rr_def(l->arena, l->item)},
                        {RR_F_RETURN_TY, lower_return_type(l, decl)});
    lower_generics(l, rr_set_text(node, RR_F_NAME, l->item->name));
    set_qualifiers(l, node, dump_get(signature, "header"));
    rr_set_number(node, RR_F_VARIADIC, dump_flag(decl, "c_variadic"));

    const Dump *body = hir_body(l->hir, l->item->kind);
    VfList patterns = {0};
    if (body)
        rr_set(node, RR_F_BODY,
               lower_expr(l, open_body(l, body, rr_get_number(node, RR_F_ASYNC), &patterns)));
    const Dump *names =
        dump_is(signature->next, "Required") ? signature->next->first : signature->next;
    guint index = 0;
    DUMP_EACH (input, dump_get(decl, "inputs")) {
        RrNode *ty = lower_hir_ty(l, input);
        RrNode *param = !body                  ? lower_declared_param(l, dump_at(names, index), ty)
                        : index < patterns.len ? lower_param(l, patterns.at[index], ty)
                                               : placeholder(l, "parameter without a pattern");
        rr_push(l->arena, node, RR_F_PARAMS, set_span(l, param, input));
        index++;
    }
    return node;
}

static RrNode *lower_capture(const Lowering *l, TypedExpr site)
{
    const char *mode = "value";
    if (dump_is(site.kind, "Borrow")) {
        mode = dump_is(dump_get(site.kind, "borrow_kind"), "Mut") ? "ref_mut" : "ref";
        site = operand_of(site, "arg");
    }
    site.hir = NULL;
    return rr_set_text(NODE(l, RR_CAPTURE, {RR_F_PLACE, lower_typed_expr(l, site)}), RR_F_MODE,
                       mode);
}

/* It is among the type's arguments: `fn((params)) -> result`, or for an async closure
 * `fn(resume, (params)) -> (yield, result)`. */
static const Ty *signature_of(const Ty *closure)
{
    int index = (int)closure->args.len - 1;
    while (index >= 0 && g_strcmp0(ty_arg(closure, index)->abi, "rustcall") != 0)
        index--;
    return ty_arg(closure, index < 0 ? G_MAXINT : index);
}

static RrNode *lower_callable(const Lowering *l, const Dump *body, const Ty *ty)
{
    bool is_async = ty->kind == TY_ASYNC_CLOSURE;
    const Ty *signature = signature_of(ty), *result = ty_arg(signature, -1);
    VfList patterns = {0};
    RrNode *node =
        NODE(l, RR_CLOSURE, {RR_F_RETURN_TY, lower_ty(l, is_async ? ty_arg(result, 1) : result)},
             {RR_F_BODY, lower_expr(l, open_body(l, body, is_async, &patterns))});
    for (guint i = 0; i < patterns.len; i++) {
        RrNode *param_ty = lower_ty(l, ty_arg(ty_arg(signature, -2), (int)i));
        rr_push(l->arena, node, RR_F_PARAMS, lower_param(l, patterns.at[i], param_ty));
    }
    return rr_set_number(node, RR_F_ASYNC, is_async);
}

RrNode *lower_closure(const Lowering *l, TypedExpr site)
{
    const Dump *closure = dump_path(site.hir, "kind.0");
    const Ty *ty = type_of(l, site.thir);
    RrNode *node = ty->kind == TY_COROUTINE ? NODE(l, RR_ASYNC, {RR_F_BODY, lower_body(l, closure)})
                                            : lower_callable(l, hir_body(l->hir, closure), ty);
    rr_set_number(node, RR_F_MOVE, dump_is(dump_get(closure, "capture_clause"), "Value"));
    DUMP_EACH (upvar, dump_path(site.kind, "0.upvars"))
        rr_push(l->arena, node, RR_F_CAPTURES, lower_capture(l, typed_expr_at(site, upvar)));
    return rr_set(node, RR_F_TY, lower_ty(l, ty));
}
