sprig_headers = include_directories('.')
sprig_sources = files('main.c')
