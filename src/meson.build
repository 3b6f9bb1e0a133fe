linked_dependencies = [
  dependency('mpfr'),
  dependency('gmpxx'),
  dependency('fmt'),
  dependency('libhwy'),
  dependency('threads'),
  dependency('tomlplusplus'),
  dependency('tinygltf'),
  dependency('nettle'),
  cpp.find_library('csv', has_headers: 'csv.h'),
]
foreach header : [
  'boost/numeric/interval.hpp',
  'CLI/CLI.hpp',
  'nlohmann/json.hpp',
  'Random123/philox.h',
  'tao/pegtl.hpp',
  'kainjow/mustache.hpp',
]
  cpp.has_header(header, required: true)
endforeach
mpi = dependency('mpi', language: 'cpp', include_type: 'system', required: get_option('mpi'))

build_config = configuration_data()
build_config.set_quoted('ULPGAUGE_VERSION', meson.project_version())
build_config.set_quoted('ULPGAUGE_COMPILER', cpp.get_id() + ' ' + cpp.version())
build_config.set_quoted(
  'ULPGAUGE_FLAGS',
  ' '.join(['-O' + engine_optimisation] + strict_arithmetic + get_option('cpp_args')),
)
build_config.set_quoted('ULPGAUGE_EXPERIMENTS_FROM_BIN', '..' / experiments_dir)
configure_file(output: 'build_config.hpp', configuration: build_config)

# Each folder adds its files: to the engine if a sweep or a proof waits for them.
engine_sources = [proof_sources]
front_sources = []
foreach folder : [
  'support', 'number', 'sample', 'tape', 'model', 'reference', 'measure', 'prove', 'study',
  'io', 'report', 'run', 'subjects', 'api', 'cli',
]
  subdir('ulpgauge' / folder)
endforeach

source_root = include_directories('.')
library_settings = {
  'include_directories': source_root,
  'dependencies': linked_dependencies,
  'cpp_args': get_option('fuzz') ? ['-fsanitize=fuzzer-no-link'] : [],
  'cpp_pch': 'pch/common.hpp',
}
front = static_library(
  'front',
  front_sources,
  override_options: lightly_optimised,
  kwargs: library_settings,
)
libulpgauge = static_library(
  'ulpgauge',
  engine_sources,
  link_whole: front,
  override_options: ['optimization=' + engine_optimisation],
  install: not meson.is_subproject(),
  kwargs: library_settings,
)

# Only the program links this, so that the library does not depend on MPI.
ranks = static_library(
  'ranks',
  'ulpgauge/run/join_ranks.cpp',
  include_directories: source_root,
  dependencies: mpi,
  cpp_args: mpi.found() ? ['-DULPGAUGE_WITH_MPI'] : [],
)

kernels_dep = declare_dependency(include_directories: source_root, compile_args: strict_arithmetic)
ulpgauge_dep = declare_dependency(link_with: libulpgauge, dependencies: kernels_dep)
internal_dep = declare_dependency(dependencies: [ulpgauge_dep, linked_dependencies])
meson.override_dependency('ulpgauge-kernels', kernels_dep)
meson.override_dependency('ulpgauge', ulpgauge_dep)

if not meson.is_subproject()
  # Whatever is installed must keep working in later releases.
  install_subdir('ulpgauge/kernels', install_dir: get_option('includedir') / 'ulpgauge')
  install_headers(
    'ulpgauge/api/assert.hpp',
    'ulpgauge/api/gauge.hpp',
    'ulpgauge/tape/op.hpp',
    'ulpgauge/tape/traced.hpp',
    preserve_path: true,
  )
  import('pkgconfig').generate(
    libulpgauge,
    description: 'Evidence for floating-point tolerances',
    extra_cflags: strict_arithmetic,
  )
endif
