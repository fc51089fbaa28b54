suite_needs = [disk]
suite = declare_dependency(
  link_with: static_library('suite',
    'config.c', 'entries.c', 'exclude.c', 'fixture.c', 'glob.c', 'keys.c', 'operators.c',
    'place.c', 'shell.c', 'snapshot.c', 'suite.c',
    dependencies: suite_needs),
  dependencies: suite_needs)
