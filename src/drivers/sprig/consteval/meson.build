sprig_sources += files(
  'calls.c',
  'constants.c',
  'expr.c',
  'external.c',
  'flow.c',
  'fold.c',
  'integers.c',
  'layout.c',
  'pattern.c',
)
