sprig_sources += files(
  'arguments.c',
  'associated.c',
  'bounds.c',
  'constant.c',
  'derive.c',
  'lower.c',
  'object.c',
)
