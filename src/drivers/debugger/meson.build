debugger_driver_sources = files(
  'build.c', 'compiletest.c', 'directives.c', 'main.c', 'result.c', 'session.c', 'subreaper.c',
  'variant.c')
debugger_driver_sources += embed.process(
  'answer.py', 'gdb_console.py', 'in_gdb.py', 'in_lldb.py', 'inspection.py', 'layout.py',
  'lldb_console.py', 'lookup.py', 'mask.py', 'record.py', 'script.py', 'template.ini', 'view.py')
