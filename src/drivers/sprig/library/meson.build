sprig_sources += files(
  'library.c',
  'read.c',
  'store.c',
)
