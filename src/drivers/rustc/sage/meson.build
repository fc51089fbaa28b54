rustc_driver_sources += files(
  'calls.c',
  'defaults.c',
  'defs.c',
  'exprs.c',
  'fields.c',
  'items.c',
  'sage.c',
  'types.c',
)
