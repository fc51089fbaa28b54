sprig_sources += files(
  'bounds.c',
  'coherence.c',
  'declaration.c',
  'entry.c',
  'impls.c',
  'items.c',
  'parameters.c',
  'report.c',
)
