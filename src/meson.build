library_dependencies = [
  dependency('boost', include_type: 'system'),
  dependency('mpfr'),
  dependency('gmpxx'),
  dependency('fmt'),
  dependency('libhwy', include_type: 'system'),
  dependency('threads'),
  dependency('tomlplusplus'),
  dependency('nlohmann_json'),
  dependency('tinygltf'),
  dependency('nettle'),
  cpp.find_library('csv', has_headers: 'csv.h'),
]
build_config = configuration_data()
build_config.set_quoted('ULPGAUGE_VERSION', meson.project_version())
build_config.set_quoted('ULPGAUGE_COMPILER', cpp.get_id() + ' ' + cpp.version())
build_config.set_quoted(
  'ULPGAUGE_FLAGS',
  ' '.join(['-O' + get_option('optimization')] + strict_arithmetic + get_option('cpp_args')),
)
experiments_dir = get_option('datadir') / 'ulpgauge' / 'experiments'
build_config.set_quoted('ULPGAUGE_EXPERIMENTS_FROM_BIN', '..' / experiments_dir)
configure_file(output: 'build_config.hpp', configuration: build_config)

source_root = include_directories('.')

engine_sources = run_command('sh', '-c', 'find ulpgauge/support ulpgauge/number ulpgauge/tape ulpgauge/sample ulpgauge/reference ulpgauge/measure ulpgauge/prove ulpgauge/io/table -name "*.cpp" | sort', check: true).stdout().split()
front_sources = run_command('sh', '-c', 'find ulpgauge/catalog ulpgauge/study ulpgauge/io ulpgauge/report ulpgauge/api ulpgauge/run -name "*.cpp" ! -path "*/io/table/*" ! -name join_ranks.cpp | sort', check: true).stdout().split()
cli_sources = run_command('sh', '-c', 'find ulpgauge/cli -name "*.cpp" | sort', check: true).stdout().split()

# Code that no sweep waits for compiles in half the time at -O1.
front = static_library('front', front_sources, include_directories: source_root,
  dependencies: library_dependencies, override_options: ['optimization=1'])
libulpgauge = static_library('ulpgauge', engine_sources, proof_sources, link_whole: front,
  include_directories: source_root, dependencies: library_dependencies)
ulpgauge_dep = declare_dependency(link_with: libulpgauge, include_directories: source_root,
  dependencies: library_dependencies)
cli_files = files(cli_sources)

mpi = dependency('mpi', language: 'cpp', include_type: 'system', required: get_option('mpi'))
ranks = static_library('ranks', 'ulpgauge/run/join_ranks.cpp', include_directories: source_root,
  dependencies: mpi, cpp_args: mpi.found() ? ['-DULPGAUGE_WITH_MPI'] : [])
