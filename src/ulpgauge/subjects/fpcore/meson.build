front_sources += files(
  'bound.cpp',
  'core.cpp',
  'datum.cpp',
  'export.cpp',
  'translator.cpp',
)
