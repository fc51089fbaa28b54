project('verdictfs', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 0.63',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'])

add_project_arguments(
  '-D_GNU_SOURCE', '-DVF_VERSION="@0@"'.format(meson.project_version()),
  '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla', '-Wformat=2',
  '-Wno-format-nonliteral', '-Wno-missing-field-initializers',
  # So that two checkouts build the same bytes, and so share cached results.
  '-fdebug-prefix-map=@0@=build'.format(meson.project_build_root()),
  language: 'c')

headers = include_directories('include')
pcre2 = dependency('libpcre2-8', include_type: 'system') # GLib needs it too
glib = dependency('glib-2.0', version: '>= 2.74', include_type: 'system')
xxhash = dependency('libxxhash', version: '>= 0.8')
zstd = dependency('libzstd', version: '>= 1.4')
msgpack = dependency('msgpack-c', 'msgpack', version: '>= 4.0')
seccomp = dependency('libseccomp', version: '>= 2.5')
fuse = dependency('fuse3', version: '>= 3.12', include_type: 'system',
  required: get_option('fuse'))
if not fuse.found() and get_option('fuse').auto()
  warning('libfuse 3.12 or later is missing, so this build has no `mount`')
endif
threads = dependency('threads')

# Turns a file into `const char NAME_EXT[]`, so that a driver needs no file beside it.
embed = generator(find_program('src/base/embed.sh'), output: '@PLAINNAME@.embedded.c',
  arguments: ['@INPUT@', '@OUTPUT@'])

subdir('src/base')
subdir('src/disk')
subdir('src/suite')
subdir('src/trace')
subdir('src/run')
subdir('src/cache')
subdir('src/compare')
subdir('src/engine')
subdir('src/baseline')
subdir('src/report')
if fuse.found()
  subdir('src/fs')
endif
subdir('src/cli')
subdir('src/rustref')
subdir('src/drivers/rustc')
subdir('src/drivers/sprig')
subdir('src/drivers/exec')
subdir('src/drivers/compile')
subdir('src/drivers/debugger')

# Declared here so that they land side by side, which is how verdictfs finds its drivers.
verdictfs = executable('verdictfs', cli_sources, dependencies: fuse.found() ? fs_module : report,
  install: true)
programs = [
  verdictfs,
  executable('verdictfs-rustc', rustc_driver_sources, dependencies: rustref, install: true),
  executable('sprig', sprig_sources, include_directories: sprig_headers, dependencies: sprig_needs,
    install: true),
  executable('verdictfs-exec', exec_driver_sources, dependencies: base, install: true),
  executable('verdictfs-compile', compile_driver_sources, dependencies: base, install: true),
  executable('verdictfs-debugger', debugger_driver_sources, dependencies: rustref,
    install: true),
]

subdir('packaging')
subdir('tests')
