rustc_driver_sources = files(
  'abridge.c',
  'canary.c',
  'compiler.c',
  'crates.c',
  'describe.c',
  'diagnostics.c',
  'dump.c',
  'expansions.c',
  'hir.c',
  'hir_index.c',
  'ids.c',
  'library.c',
  'main.c',
  'memo.c',
  'mir.c',
  'program.c',
  'thir.c',
  'ty.c',
  'ty_path.c',
  'ty_reader.c',
)
rustc_driver_sources += embed.process('canary.json', 'canary.rs')
subdir('lower')
subdir('render')
subdir('sage')
