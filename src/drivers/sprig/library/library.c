#include "library/library.h"

#define U G_GNUC_UNUSED
Def *library_lang_item(Session *session U, const char *name U)
{
    return NULL;
}
Def *library_diagnostic_item(Session *session U, const char *name U)
{
    return NULL;
}
Def *library_item(Session *session U, const char *path U, Namespace ns U)
{
    return NULL;
}
VfList library_impls(Session *session U, const Def *trait U, Head self U)
{
    return (VfList){0};
}
VfList library_all_impls(Session *session U, const Def *trait U)
{
    return (VfList){0};
}
guint library_impl_count(Session *session U, const Def *trait U)
{
    return 0;
}
VfList library_inherent(Session *session U, Head self U, Symbol name U)
{
    return (VfList){0};
}
VfList library_traits_with(Session *session U, Symbol name U)
{
    return (VfList){0};
}
Def *library_macro(Session *session U, const char *path U)
{
    return NULL;
}
