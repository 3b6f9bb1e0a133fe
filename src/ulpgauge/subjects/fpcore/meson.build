front_sources += files(
  'core.cpp',
  'datum.cpp',
  'experiment.cpp',
  'export.cpp',
  'translator.cpp',
)
