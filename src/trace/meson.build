trace_needs = [disk, seccomp]
trace = declare_dependency(
  link_with: static_library('trace',
    'exec.c', 'finish.c', 'inputs.c', 'launcher.c', 'message.c', 'notification.c', 'processes.c',
    'reads.c', 'reaper.c', 'relocate.c', 'resolve.c', 'signals.c', 'sockets.c', 'syscalls.c',
    'trace.c', 'tracee.c', 'tracer.c', 'write_log.c', 'writes.c',
    dependencies: trace_needs),
  dependencies: trace_needs)
