boost_test = declare_dependency(
  dependencies: dependency('boost', modules: ['unit_test_framework'], include_type: 'system'),
  include_directories: include_directories('.'),
)
test_environment = {
  'ULPGAUGE_PROGRAM': program.full_path(),
  'ULPGAUGE_SOURCE': meson.project_source_root(),
}
if mpi.found()
  test_environment += {'ULPGAUGE_WITH_MPI': '1'}
endif
test_support = static_library('test_support',
  run_command('sh', '-c', 'find support -name "*.cpp" | sort', check: true).stdout().split(),
  dependencies: [ulpgauge_dep, boost_test], override_options: ['optimization=0'], build_by_default: false)
foreach source : run_command('sh', '-c', 'find . -name "*_test.cpp" | cut -c3- | sort', check: true).stdout().split()
  name = source.replace('.cpp', '').underscorify()
  test(name, executable(name, source, link_with: test_support, dependencies: [ulpgauge_dep, boost_test],
    override_options: ['optimization=0'], build_by_default: false), env: test_environment, protocol: 'tap', depends: program, timeout: 600)
endforeach
