# Each example is also a test, where the library that it shows is installed.
eigen = dependency('eigen3', include_type: 'system', disabler: true, required: false)
glm = dependency('glm', include_type: 'system', disabler: true, required: false)
examples = {
  'own_kernel': ulpgauge_dep,
  'own_meaning': ulpgauge_dep,
  'eigen': [ulpgauge_dep, eigen],
  'eigen_traced': [ulpgauge_dep, eigen],
  'glm': [ulpgauge_dep, glm],
  'glm_traced': [ulpgauge_dep, glm],
  'googletest': [kernels_dep, dependency('gtest_main', disabler: true, required: false)],
}
executable('transform', 'tutorial/transform.cpp', build_by_default: false)

foreach name, dependencies : examples
  test(
    name,
    executable(
      name,
      name + '.cpp',
      dependencies: dependencies,
      override_options: lightly_optimised,
      build_by_default: false,
    ),
    suite: 'examples',
    workdir: meson.current_build_dir(),
    # They write one report between them.
    is_parallel: false,
    timeout: 300,
  )
endforeach
