base_needs = [glib, xxhash, threads]
base = declare_dependency(
  link_with: static_library('base',
    'arena.c', 'directive.c', 'driver.c', 'error.c', 'files.c', 'hash.c', 'ini.c', 'json_read.c',
    'json_size.c', 'json_string.c', 'json_write.c', 'memo.c', 'memory.c', 'options.c', 'process.c',
    'spawn.c', 'template.c', 'text.c',
    include_directories: headers, dependencies: base_needs),
  include_directories: headers, dependencies: base_needs)
