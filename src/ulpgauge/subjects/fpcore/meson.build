front_sources += files(
  'bound.cpp',
  'core.cpp',
  'datum.cpp',
  'experiment.cpp',
  'export.cpp',
  'translator.cpp',
)
