debugger_driver_sources = files(
  'build.c', 'directives.c', 'main.c', 'session.c', 'subreaper.c', 'variant.c')
debugger_driver_sources += embed.process(
  'answer.py', 'in_gdb.py', 'in_lldb.py', 'record.py', 'template.ini', 'view.py')
