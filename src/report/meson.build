report_needs = [engine]
report = declare_dependency(
  link_with: static_library('report',
    'files.c', 'summary.c', 'tally.c', 'verdict.c', 'why.c',
    dependencies: report_needs),
  dependencies: report_needs)
