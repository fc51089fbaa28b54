fs_needs = [report, fuse]
fs_module = declare_dependency(
  link_with: static_library('fs',
    'files.c', 'mount.c', 'nodes.c', 'operations.c', 'reader.c', 'shelf.c',
    dependencies: fs_needs),
  dependencies: fs_needs)
