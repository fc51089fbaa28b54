sprig_sources += files(
  'checks.c',
  'constness.c',
  'matches.c',
  'ranges.c',
  'unsafety.c',
  'usefulness.c',
)
