sprig_sources += files(
  'def.c',
  'resolutions.c',
)
