front_sources += files(
  'build.cpp',
  'harness.cpp',
  'kernels.cpp',
  'native.cpp',
  'native_check.cpp',
)
