sprig_sources += files(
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
  '../resolve/traits.c',
)
