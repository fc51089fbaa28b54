sprig_sources += files(
  'infer.c',
  'program.c',
  'proof_cache.c',
  'type.c',
)
