project(
  'ulpgauge',
  'cpp',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: ['cpp_std=c++20', 'buildtype=plain', 'optimization=2', 'warning_level=3'],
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

subdir('proofs')
subdir('src')

program = executable(
  'ulpgauge',
  cli_files,
  link_with: ranks,
  dependencies: ulpgauge_dep,
  override_options: ['optimization=1'],
)

subdir('tests')
subdir('tests/proofs')
subdir('bench')
