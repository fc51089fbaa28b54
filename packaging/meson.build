from_help = find_program('from-help')
data = get_option('datadir')

foreach shell, place : {
  'bash': ['verdictfs', 'bash-completion/completions'],
  'zsh': ['_verdictfs', 'zsh' / (get_option('prefix') == '/usr' ? 'vendor-completions' : 'site-functions')],
  'fish': ['verdictfs.fish', 'fish/vendor_completions.d'],
}
  custom_target(shell + '-completions', output: place[0], capture: true,
    command: [from_help, shell, verdictfs], install: true, install_dir: data / place[1])
endforeach

install_data('../README.md', '../LICENSE', install_dir: data / 'doc/verdictfs')
install_subdir('../docs', install_dir: data / 'doc/verdictfs')

if find_program('lowdown', required: get_option('man')).found()
  reference = custom_target(output: 'commands.md', capture: true,
    command: [from_help, 'markdown', verdictfs])
  foreach page : [
    ['verdictfs', '1', 'test a compiler against one that you trust',
      [reference, '../docs/mount.md', '../docs/workflow.md', '../docs/team.md']],
    ['verdictfs-rustc', '1', 'a Rust program as rustc sees it', '../docs/rustc.md'],
    ['sprig', '1', 'an independent Rust front end', ['../docs/sprig.md', '../docs/sprig-library.md']],
    ['verdictfs-exec', '1', 'record a run of a program', '../docs/exec.md'],
    ['verdictfs-compile', '1', 'check that generated code compiles', '../docs/compile.md'],
    ['verdictfs-debugger', '1', 'record what a debugger shows', '../docs/debugger.md'],
    ['verdictfs.ini', '5', 'the config of a corpus', ['../docs/config.md', '../docs/comparing.md']],
    ['verdictfs-drivers', '7', 'the driver protocol and the cache',
      ['../docs/drivers.md', '../docs/cache.md']],
  ]
    custom_target(output: page[0] + '.' + page[1], input: page[3], capture: true,
      command: [find_program('man-page'), page[0], page[1], page[2], '@INPUT@'],
      install: true, install_dir: get_option('mandir') / 'man' + page[1])
  endforeach
endif
