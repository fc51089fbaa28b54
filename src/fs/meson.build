fs_needs = [report, fuse]
fs_module = declare_dependency(
  link_with: static_library('fs',
    'files.c', 'kinds.c', 'mount.c', 'nodes.c', 'operations.c', 'reader.c', 'spill_file.c',
    'unmount.c',
    dependencies: fs_needs),
  dependencies: fs_needs)
