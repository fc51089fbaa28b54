runtime_sources = files('runtime/runtime.c', 'runtime/heap.c', 'runtime/clock.c')

exec_driver_sources = files('main.c', 'c_engine.c', 'record.c', 'report.c', 'sites.c', 'world.c')
exec_driver_sources += embed.process(runtime_sources, 'runtime/runtime.h', 'runtime/ledger.h',
  'runtime/prelude.h', 'exec.ini')

# The driver builds the runtime for each run; this copy is for warnings and the linter. Only
# generated code calls its functions, so they have no prototypes.
static_library('exec-runtime', runtime_sources, c_args: '-Wno-missing-prototypes')
