front_sources += files(
  'gauge.cpp',
)
