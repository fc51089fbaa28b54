rustc_driver_sources = files(
  'auxiliary.c',
  'compiler.c',
  'diagnostics.c',
  'dump.c',
  'expansions.c',
  'hir.c',
  'ids.c',
  'library.c',
  'main.c',
  'memo.c',
  'mir.c',
  'program.c',
  'thir.c',
  'ty.c',
)
subdir('lower')
subdir('sage')
