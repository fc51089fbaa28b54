sprig_sources += files(
  'empty.c',
  'exhaustive.c',
  'rules.c',
)
