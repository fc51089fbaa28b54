fs_needs = [report, fuse]
fs_module = declare_dependency(
  link_with: static_library('fs',
    'computed.c', 'files.c', 'items.c', 'kinds.c', 'links.c', 'mount.c', 'nodes.c',
    'operations.c', 'reader.c', 'spill_file.c', 'tree_entries.c', 'unmount.c',
    dependencies: fs_needs),
  dependencies: fs_needs)
