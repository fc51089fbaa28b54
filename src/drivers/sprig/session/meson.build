sprig_sources += files(
  'session.c',
)
