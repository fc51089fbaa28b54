sprig_sources += files(
  'library.c',
  'load.c',
  'read.c',
  'store.c',
  'store_writer.c',
)
