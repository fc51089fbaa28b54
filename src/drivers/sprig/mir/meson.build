sprig_sources += files(
  'body.c',
  'builder.c',
  'expr.c',
  'flow.c',
  'inhabited.c',
  'macros.c',
  'operand.c',
  'pattern.c',
  'places.c',
  'properties.c',
)
