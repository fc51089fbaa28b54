sprig_sources += files(
  'arguments.c',
  'associated.c',
  'bounds.c',
  'constant.c',
  'derive.c',
  'dyn_compatibility.c',
  'lower.c',
  'object.c',
  'search.c',
)
