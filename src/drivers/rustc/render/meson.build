rustc_driver_sources += files(
  'defs.c',
  'forms.c',
  'grammar.c',
  'layout.c',
  'names.c',
  'nodes.c',
  'render.c',
  'shorthands.c',
  'tokens.c',
)
