front_sources += files(
  'core.cpp',
  'datum.cpp',
  'export.cpp',
  'properties.cpp',
  'translator.cpp',
)
