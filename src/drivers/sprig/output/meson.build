sprig_sources += files(
  'adjustments.c',
  'closure.c',
  'expr.c',
  'external.c',
  'flow.c',
  'generics.c',
  'items.c',
  'macros.c',
  'operators.c',
  'output.c',
  'pattern.c',
  'types.c',
)
