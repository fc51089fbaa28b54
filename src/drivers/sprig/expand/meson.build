sprig_sources += files(
  'attributes.c',
  'builtin.c',
  'expand.c',
  'macro.c',
  'match.c',
  'modules.c',
  'transcribe.c',
)
