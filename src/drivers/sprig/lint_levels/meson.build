sprig_sources += files(
  'known.c',
  'levels.c',
)
