sprig_sources += files(
  'impls.c',
  'index.c',
  'operators.c',
  'solve.c',
  'uses.c',
)
