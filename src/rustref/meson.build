rustref = declare_dependency(
  link_with: static_library('rustref', 'kinds.c', 'map.c', 'node.c', 'options.c', 'print.c',
    'conditions.c', 'directives.c', 'flags.c', 'manifest.c', 'signatures.c', 'toolchain.c',
    dependencies: base),
  dependencies: base)
