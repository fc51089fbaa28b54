engine_needs = [cache, compare]
engine = declare_dependency(
  link_with: static_library('engine',
    'engine.c', 'failure_summary.c', 'find.c', 'history.c', 'hollow.c', 'judge.c', 'reason.c',
    'repeat.c', 'snapshot.c', 'survey.c', 'tower.c', 'verdict_table.c', 'walker.c',
    dependencies: engine_needs),
  dependencies: engine_needs)
