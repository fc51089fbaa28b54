sprig_sources += files(
  'checks.c',
  'constants.c',
  'constness.c',
  'matches.c',
  'matrix.c',
  'ranges.c',
  'transmute.c',
  'unreachable.c',
  'unsafety.c',
  'usefulness.c',
)
