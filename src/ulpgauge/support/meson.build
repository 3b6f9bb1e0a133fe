front_sources += files(
  'process.cpp',
  'sha256.cpp',
  'spelling.cpp',
  'text.cpp',
  'vector_target.cpp',
)
