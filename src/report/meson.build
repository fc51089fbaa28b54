report_needs = [baseline]
report = declare_dependency(
  link_with: static_library('report',
    'causes.c', 'hollow.c', 'html.c', 'junit.c', 'quickfix.c', 'remarks.c', 'summary.c',
    'verdict.c', 'why.c',
    dependencies: report_needs),
  dependencies: report_needs)
