debugger_driver_sources = files('build.c', 'directives.c', 'keeper.c', 'main.c', 'session.c')
debugger_driver_sources += embed.process(
  'view.py', 'record.py', 'answer.py', 'in_gdb.py', 'in_lldb.py', 'template.ini')
