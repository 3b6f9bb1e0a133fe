front_sources += files(
  'sha256.cpp',
  'spelling.cpp',
  'text.cpp',
  'vector_target.cpp',
)
