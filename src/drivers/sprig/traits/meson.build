sprig_sources += files(
  'assume.c',
  'builtin.c',
  'evaluate.c',
  'index.c',
  'instantiate.c',
  'objects.c',
  'opaque.c',
  'pending.c',
  'solve.c',
)
