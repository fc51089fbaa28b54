cache_needs = [run, zstd, msgpack, meson.get_compiler('c').find_library('m')]
cache = declare_dependency(
  link_with: static_library('cache',
    'cache.c', 'index.c', 'pack.c', 'record.c', 'stats.c', 'trim.c',
    dependencies: cache_needs),
  dependencies: cache_needs)
