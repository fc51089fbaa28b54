sprig_sources += files(
  'infer.c',
  'program.c',
  'proof_cache.c',
  'text.c',
  'type.c',
)
