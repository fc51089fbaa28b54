cache_needs = [run, zstd, msgpack, meson.get_compiler('c').find_library('m')]
cache = declare_dependency(
  link_with: static_library('cache',
    'cache.c', 'entry.c', 'facts.c', 'index.c', 'pack.c', 'read.c', 'record.c', 'rewrite.c',
    'stats.c', 'store.c', 'trim.c', 'write.c',
    dependencies: cache_needs),
  dependencies: cache_needs)
