cli_sources = files(
  'bless.c', 'build.c', 'cache.c', 'check.c', 'init.c', 'main.c', 'mount.c', 'options.c',
  'reduce.c', 'select.c', 'session.c', 'terminal.c', 'watch.c', 'why.c',
)
