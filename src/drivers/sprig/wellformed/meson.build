sprig_sources += files(
  'bounds.c',
  'coherence.c',
  'declaration.c',
  'impls.c',
  'items.c',
)
