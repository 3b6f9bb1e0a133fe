project(
  'ulpgauge',
  'cpp',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: [
    'cpp_std=c++20',
    'debug=false',
    'optimization=2',
    'warning_level=3',
    'pkgconfig.relocatable=true',
  ],
)

cpp = meson.get_compiler('cpp')

# Subjects must round after every operation. g++ 12 fuses multiply-adds in vectorised code even
# under -ffp-contract=off.
strict_arithmetic = cpp.get_supported_arguments('-ffp-contract=off', '-fno-tree-vectorize')
add_project_arguments(
  strict_arithmetic,
  cpp.get_supported_arguments(
    '-Wconversion',
    '-Wsign-conversion',
    '-Wshadow',
    '-Wold-style-cast',
    '-Wnon-virtual-dtor',
    '-Wno-missing-field-initializers',
  ),
  language: 'cpp',
)

# Code that no sweep waits for compiles much sooner with less optimisation.
lightly_optimised = get_option('optimization') in ['2', '3'] ? ['optimization=1'] : []
# Highway's AVX-512 code does not compile unoptimised, and a debug build that has ulpgauge as a
# subproject still wants quick sweeps.
engine_optimisation = get_option('optimization') in ['plain', '0'] ? '2' : get_option('optimization')
experiments_dir = get_option('datadir') / 'ulpgauge' / 'experiments'

subdir('proofs')
subdir('src')

program = executable(
  'ulpgauge',
  cli_sources,
  link_with: ranks,
  dependencies: internal_dep,
  cpp_pch: 'src/pch/common.hpp',
  override_options: lightly_optimised,
  install: not meson.is_subproject(),
)

if not meson.is_subproject()
  install_subdir('experiments', install_dir: experiments_dir, strip_directory: true)
  subdir('examples')
  subdir('tests')
  subdir('bench')
endif
