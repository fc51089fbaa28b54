compile_driver_sources = files(
    'check.c', 'code.c', 'depends.c', 'generator.c', 'languages.c', 'main.c', 'outcome.c',
    'rejection.c', 'roles.c', 'toolchain.c', 'units.c',
)
compile_driver_sources += embed.process('languages.ini', 'template.ini')
