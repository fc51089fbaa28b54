suite_needs = [disk, pcre2]
suite = declare_dependency(
  link_with: static_library('suite',
    'case.c', 'case_edit.c', 'case_file.c', 'case_names.c', 'case_pattern.c', 'case_store.c',
    'compared.c', 'config.c', 'config_store.c', 'directive.c', 'entries.c', 'exclude.c', 'expected.c',
    'fixture.c', 'glob.c', 'ignore.c', 'keys.c', 'listing.c', 'node.c', 'operators.c', 'shell.c',
    'settings.c', 'size.c', 'skip.c', 'snapshot.c', 'sources.c', 'suite.c', 'variables.c',
    dependencies: suite_needs),
  dependencies: suite_needs)
