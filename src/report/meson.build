report_needs = [engine]
report = declare_dependency(
  link_with: static_library('report',
    'causes.c', 'findings.c', 'html.c', 'junit.c', 'leftovers.c', 'quickfix.c',
    'ratchet.c', 'summary.c', 'tally.c', 'verdict.c', 'why.c',
    'claims.c', 'hollow.c', 'orphans.c', 'snapshots.c',
    dependencies: report_needs),
  dependencies: report_needs)
