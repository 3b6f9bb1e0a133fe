front_sources += files(
  'build_variants.cpp',
  'dynamics.cpp',
  'frames.cpp',
  'rotations.cpp',
  'transforms.cpp',
)
