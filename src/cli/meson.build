cli_sources = files(
  'cache.c', 'check.c', 'main.c', 'mount.c', 'options.c', 'select.c', 'session.c',
  'terminal.c', 'why.c',
)
