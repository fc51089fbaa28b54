sprig_sources += files(
  'configure.c',
  'dependency.c',
  'keys.c',
  'pages.c',
  'rustc.c',
  'snapshot.c',
  'standard.c',
  'target.c',
  'toolchain.c',
  'trim.c',
  'write.c',
)
