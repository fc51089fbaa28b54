sprig_sources += files(
  'attributes.c',
  'builtin.c',
  'destructuring.c',
  'expand.c',
  'format.c',
  'literals.c',
  'lookup.c',
  'standard.c',
  'macro.c',
  'match.c',
  'modules.c',
  'transcribe.c',
)
