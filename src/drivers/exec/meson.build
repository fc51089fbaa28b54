runtime_sources = files(
  'runtime/clock.c',
  'runtime/heap.c',
  'runtime/libc_results.c',
  'runtime/runtime.c',
  'runtime/scan.c',
)
runtime_headers = files(
  'runtime/prelude.h',
  'runtime/runtime.h',
  'runtime/shared_state.h',
)

exec_driver_sources = files(
  'c_build.c',
  'c_engine.c',
  'c_report.c',
  'c_symbols.c',
  'child.c',
  'command.c',
  'command_engine.c',
  'crash.c',
  'engine_path.c',
  'fields.c',
  'invocation.c',
  'job.c',
  'main.c',
  'merge.c',
  'record.c',
  'run.c',
  'sites.c',
  'work_dir.c',
)
exec_driver_sources += embed.process(runtime_sources, runtime_headers, 'exec.ini')

# The driver builds the runtime for each run; this copy is for warnings and the linter. Only
# generated code calls its functions, so they have no prototypes.
static_library('exec-runtime', runtime_sources, c_args: '-Wno-missing-prototypes')
