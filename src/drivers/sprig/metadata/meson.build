sprig_sources += files(
  'configure.c',
  'dependency.c',
  'keys.c',
  'make.c',
  'open.c',
  'pages.c',
  'source.c',
  'trim.c',
  'write.c',
)
