compile_driver_sources = files('code.c', 'languages.c', 'main.c', 'rejection.c', 'toolchain.c')
compile_driver_sources += embed.process('languages.ini', 'template.ini')
