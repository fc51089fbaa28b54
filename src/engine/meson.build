engine_needs = [cache, compare]
engine = declare_dependency(
  link_with: static_library('engine',
    'engine.c', 'find.c', 'history.c', 'judge.c', 'repeat.c', 'snapshot.c', 'survey.c',
    'tower.c', 'walker.c',
    dependencies: engine_needs),
  dependencies: engine_needs)
