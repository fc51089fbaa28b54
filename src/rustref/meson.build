rustref_sources = files(
  'cargo/command.c',
  'cargo/describe.c',
  'cargo/freshness.c',
  'cargo/run.c',
  'cargo/target.c',
  'cargo/wrapper.c',
  'conditions.c',
  'crates.c',
  'debuggers.c',
  'directives.c',
  'flags.c',
  'harness.c',
  'kinds.c',
  'manifest.c',
  'map.c',
  'node.c',
  'options.c',
  'print.c',
  'signatures.c',
  'toolchain.c',
  'unstable_flags.c',
)

rustref = declare_dependency(
  link_with: static_library('rustref', rustref_sources, dependencies: base),
  dependencies: base)
