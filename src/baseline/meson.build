baseline_needs = [engine]
baseline = declare_dependency(
  link_with: static_library('baseline',
    'case_edits.c', 'expected_files.c', 'known_failures.c', 'known_file.c', 'new_causes.c', 'orphans.c', 'passing.c',
    'snapshot_index.c', 'snapshots.c', 'stale_entries.c',
    dependencies: baseline_needs),
  dependencies: baseline_needs)
