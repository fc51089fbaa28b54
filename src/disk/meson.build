disk_needs = [base]
disk = declare_dependency(
  link_with: static_library('disk',
    'disk.c', 'mounts.c', 'query.c', 'watch.c',
    dependencies: disk_needs),
  dependencies: disk_needs)
