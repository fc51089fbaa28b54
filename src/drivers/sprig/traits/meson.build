sprig_sources += files(
  'assume.c',
  'auto_traits.c',
  'builtin.c',
  'callable.c',
  'index.c',
  'instantiate.c',
  'knowable.c',
  'objects.c',
  'opaque.c',
  'pending.c',
  'solve.c',
  'unsize.c',
)
