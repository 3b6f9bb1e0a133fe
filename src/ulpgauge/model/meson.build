front_sources += files(
  'domain_builder.cpp',
  'fault.cpp',
  'kernel.cpp',
  'population_recipes.cpp',
  'populations.cpp',
  'recipe_writer.cpp',
  'signature.cpp',
)
