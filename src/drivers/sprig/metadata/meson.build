sprig_sources += files(
  'dependency.c',
  'keys.c',
  'make.c',
  'open.c',
  'pages.c',
  'source.c',
  'trim.c',
  'write.c',
)
