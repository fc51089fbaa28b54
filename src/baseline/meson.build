baseline_needs = [engine]
baseline = declare_dependency(
  link_with: static_library('baseline',
    'claims.c', 'known_failures.c', 'orphans.c', 'passing.c', 'snapshots.c', 'stale_entries.c',
    dependencies: baseline_needs),
  dependencies: baseline_needs)
