#include "cli.h"

int vf_run_why(const Options *options)
{
    g_autoptr(GError) error = NULL;
    g_auto(Session) session = {0};
    if (!vf_session_open(&session, options, &error))
        return vf_trouble(error);
    const VfWait wait = {VF_URGENT};
    for (guint i = 0; i < session.listing->fixtures->len; i++) {
        const VfFixture *fixture = session.listing->fixtures->pdata[i];
        g_auto(VfVerdict) verdict = {0};
        if (!vf_engine_evaluate(session.engine, fixture, VF_BOTH_SIDES, &wait, &verdict) ||
            !vf_engine_load(session.engine, &verdict, VF_WITH_INPUTS, &wait))
            return EXIT_TROUBLE;
        g_autoptr(GString) text = g_string_new(i ? "\n" : "");
        vf_append_headline(text, verdict.status, NULL, fixture->path, NULL);
        vf_report_why(text, session.engine, &verdict);
        if (!vf_print(text))
            return EXIT_TROUBLE;
    }
    return EXIT_FINE;
}
