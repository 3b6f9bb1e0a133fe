front_sources += files(
  'column_formats.cpp',
  'domain_builder.cpp',
  'fault.cpp',
  'kernel.cpp',
  'population_recipes.cpp',
  'populations.cpp',
  'recipe_writer.cpp',
  'roles.cpp',
  'signature.cpp',
  'wiring.cpp',
)
