sprig_sources += files(
  'checks.c',
  'constants.c',
  'constness.c',
  'matches.c',
  'ranges.c',
  'transmute.c',
  'unreachable.c',
  'unsafety.c',
  'usefulness.c',
)
