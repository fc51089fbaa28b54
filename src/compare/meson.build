compare_needs = [run]
compare = declare_dependency(
  link_with: static_library('compare',
    'align.c', 'cost.c', 'crash.c', 'diff.c', 'differences.c', 'differing_paths.c',
    'filtered_notes.c', 'filtered_paths.c', 'fingerprint_v1.c', 'labels.c', 'line_paths.c',
    'lines.c', 'message.c', 'myers.c', 'nodes.c', 'pairs.c',
    'paths.c', 'placeholders.c', 'references.c', 'refine.c', 'renumbering.c', 'signature.c',
    'spans.c', 'status.c', 'text_cause.c', 'text_lines.c',
    dependencies: compare_needs),
  dependencies: compare_needs)
