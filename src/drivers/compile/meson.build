compile_driver_sources = files(
    'check.c', 'code.c', 'depends.c', 'generator.c', 'languages.c', 'main.c', 'rejection.c',
    'roles.c', 'toolchain.c',
)
compile_driver_sources += embed.process('languages.ini', 'template.ini')
