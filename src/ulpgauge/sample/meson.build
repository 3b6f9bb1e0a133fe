engine_sources += files(
  'draw.cpp',
)
