front_sources += files(
  'core.cpp',
  'datum.cpp',
  'export.cpp',
  'translator.cpp',
)
