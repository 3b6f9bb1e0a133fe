engine_sources += files(
  'enclosure/field.cpp',
  'enclosure/rk4_enclosure.cpp',
  'enclosure/true_enclosure.cpp',
  'enclosure/tube.cpp',
  'integrator.cpp',
  'kernels.cpp',
  'scenario.cpp',
)

front_sources += files(
  'claims.cpp',
  'fast_filter.cpp',
  'gap.cpp',
  'history.cpp',
  'input.cpp',
  'log_judge.cpp',
  'output.cpp',
)
