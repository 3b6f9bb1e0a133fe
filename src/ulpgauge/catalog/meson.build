front_sources += files(
  'build_variants.cpp',
  'domain_builder.cpp',
  'dynamics.cpp',
  'fault.cpp',
  'frames.cpp',
  'kernel.cpp',
  'population_recipes.cpp',
  'populations.cpp',
  'recipe_writer.cpp',
  'rotations.cpp',
  'transforms.cpp',
)
