rustc_driver_sources = files('main.c')
