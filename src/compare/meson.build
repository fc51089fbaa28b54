compare_needs = [run]
compare = declare_dependency(
  link_with: static_library('compare',
    'align.c', 'cost.c', 'crash.c', 'diff.c', 'differences.c', 'lines.c', 'members.c', 'myers.c',
    'paths.c', 'signatures.c', 'spans.c', 'status.c',
    dependencies: compare_needs),
  dependencies: compare_needs)
