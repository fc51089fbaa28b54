sprig_sources += files(
  'library.c',
)
