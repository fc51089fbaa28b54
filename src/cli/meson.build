cli_sources = files(
  'bless.c', 'build.c', 'cache.c', 'check.c', 'init.c', 'main.c', 'operands.c', 'options.c',
  'reduce.c', 'select.c', 'session.c', 'terminal.c', 'watch.c', 'why.c',
)
cli_sources += files(fuse.found() ? 'mount.c' : 'no_mount.c')
