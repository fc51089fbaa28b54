sprig_sources += files(
  'dependency.c',
  'keys.c',
  'library.c',
  'make.c',
  'open.c',
  'pages.c',
  'read.c',
  'source.c',
  'store.c',
  'trim.c',
  'write.c',
)
