/* The errors in a `cfg` predicate. */
#include "expand/attributes.h"

static const char UNSTABLE_CFGS[] =
    "contract_checks emscripten_wasm_eh fmt_debug overflow_checks relocation_model sanitize "
    "sanitizer_cfi_generalize_pointers sanitizer_cfi_normalize_integers "
    "target_has_atomic_equal_alignment target_has_atomic_load_store target_has_reliable_f128 "
    "target_has_reliable_f128_math target_has_reliable_f16 target_has_reliable_f16_math "
    "target_thread_local ub_checks";

static bool check_predicate(Session *session, Span whole, TokenRange predicate, int depth);

static bool check_combination(Session *session, Span whole, TokenRange predicate, int depth)
{
    const Token *name = predicate.begin;
    if (token_is_any(name, "version target")) {
        session_gate_error(session, tokens_span(predicate), "this form of `cfg` is unstable");
        return false;
    }
    if (!token_is_any(name, "all any not")) {
        session_sure_error(session, tokens_span(predicate), "invalid predicate");
        return false;
    }

    int count = 0;
    bool is_valid = true;
    for (TokenRange rest = token_inside(name + 1); rest.begin < rest.end; count++) {
        TokenRange operand = take_argument(&rest);
        if (!check_predicate(session, whole, operand, depth + 1))
            is_valid = false;
    }

    if (token_is(name, "not") && count != 1) {
        session_sure_error(session, whole, "`not` takes one predicate");
        return false;
    }
    return is_valid;
}

static bool check_predicate(Session *session, Span whole, TokenRange predicate, int depth)
{
    const Token *name = predicate.begin;
    if (depth > MAX_NESTING)
        return true;

    if (name < predicate.end && name->kind == TOKEN_IDENT) {
        TokenRange rest = {.begin = name + 1, .end = predicate.end};
        if (rest.begin == rest.end || assigned_text(session, rest)) {
            if (token_is_any(name, UNSTABLE_CFGS))
                session_gate_error(session, tokens_span(predicate), "this `cfg` is unstable");
            return true;
        }
        if (token_is(rest.begin, "(") && token_skip(rest.begin) == rest.end)
            return check_combination(session, whole, predicate, depth);
    }

    session_sure_error(session, whole, "malformed `cfg` predicate");
    return false;
}

bool check_cfg(Session *session, Span whole, TokenRange arguments, bool allows_more)
{
    if (session->makes_snapshot || has_fragments(arguments))
        return true;

    TokenRange predicate = take_argument(&arguments);
    if (!allows_more && arguments.begin < arguments.end) {
        session_sure_error(session, whole, "`cfg` takes one predicate");
        return false;
    }
    return check_predicate(session, whole, predicate, 0);
}
