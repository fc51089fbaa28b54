sprig_sources += files(
  'ctypes.c',
  'dead_code.c',
  'declarations.c',
  'delimiters.c',
  'imports.c',
  'lints.c',
  'names.c',
  'statements.c',
  'unsafe_code.c',
  'visibility.c',
)
