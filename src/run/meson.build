run_needs = [suite, seccomp]
run = declare_dependency(
  link_with: static_library('run',
    'anchors.c', 'calls.c', 'declared.c', 'environment.c', 'filter.c', 'inputs.c', 'job.c',
    'outcome.c', 'result.c', 'runner.c', 'scratch.c', 'tool.c', 'trail.c', 'words.c',
    dependencies: run_needs),
  dependencies: run_needs)
