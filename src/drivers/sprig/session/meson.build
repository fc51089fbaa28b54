sprig_sources += files(
  'diagnostics.c',
  'session.c',
  'source_map.c',
)
