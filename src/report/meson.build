report_needs = [baseline]
report = declare_dependency(
  link_with: static_library('report',
    'explain.c', 'explain_source.c', 'explain_stderr.c', 'explain_values.c',
    'causes.c', 'diff.c', 'hollow.c', 'html.c', 'html_fixture.c', 'json.c', 'junit.c', 'markup.c',
    'phrases.c', 'quickfix.c', 'remarks.c', 'summary.c', 'why.c',
    'items.c',
    'excerpt.c', 'times.c', 'variants.c',
    'html_items.c', 'html_list.c',
    embed.process('html.css', 'html_filters.html', 'html_list.js', 'html_sides.js'),
    dependencies: report_needs),
  dependencies: report_needs)
