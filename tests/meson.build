test_programs = []
foreach name : ['cache', 'compare', 'config', 'json']
  program = executable('test-' + name, 'unit' / name + '.c', 'unit/mutate.c',
    dependencies: report, build_by_default: false)
  test(name, program)
  test_programs += program
endforeach

test_programs += executable('null-observer', 'bench/null_observer.c', dependencies: run,
  build_by_default: false)

if fuse.found()
  test_programs += executable('null-fs', 'bench/null_fs.c', dependencies: fuse,
    build_by_default: false)
endif

alias_target('everything', programs + test_programs)
