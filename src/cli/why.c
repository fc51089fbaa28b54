/* `why`: says why each side ran, and what it depends on. */
#include "cli.h"

/* False if we were interrupted. */
static bool append_explanation(GString *out, VfEngine *engine, const VfFixture *fixture)
{
    const VfWait wait = {.priority = VF_URGENT};
    g_auto(VfVerdict) verdict = {0};
    if (!vf_engine_evaluate(engine, fixture, VF_BOTH_SIDES, &wait, &verdict))
        return false;
    if (!vf_engine_load(engine, &verdict, VF_WITH_INPUTS, &wait))
        return false;

    vf_append_headline(out, verdict.status, NULL, fixture->path, NULL);
    vf_report_why(out, engine, &verdict);
    return true;
}

int vf_run_why(const Options *options)
{
    g_autoptr(GError) error = NULL;
    g_auto(Session) session = {0};
    if (!vf_session_open(&session, options, &error))
        return vf_trouble(error);

    const GPtrArray *fixtures = session.listing->fixtures;
    for (guint i = 0; i < fixtures->len; i++) {
        g_autoptr(GString) text = g_string_new(i > 0 ? "\n" : "");
        if (!append_explanation(text, session.engine, fixtures->pdata[i]))
            return EXIT_TROUBLE;
        if (!vf_print(text))
            return EXIT_TROUBLE;
    }
    return EXIT_FINE;
}
