run_needs = [suite, trace]
run = declare_dependency(
  link_with: static_library('run',
    'attempt.c', 'case_files.c', 'declared.c', 'environment.c', 'failure.c', 'gate.c', 'job.c', 'outcome.c', 'prepare.c', 'result.c',
    'retry.c', 'runner.c', 'scratch.c', 'shell_line.c', 'tool.c', 'value.c', 'words.c',
    dependencies: run_needs),
  dependencies: run_needs)
