sprig_sources += files(
  '../types/instantiate.c',
  '../types/place.c',
  'assume.c',
  'blame.c',
  'builtin.c',
  'impls.c',
  'index.c',
  'objects.c',
  'operators.c',
  'pending.c',
  'solve.c',
  'uses.c',
)
