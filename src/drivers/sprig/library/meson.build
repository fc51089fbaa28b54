sprig_sources += files(
)
