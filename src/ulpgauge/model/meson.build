front_sources += files(
  'domain_builder.cpp',
  'fault.cpp',
  'kernel.cpp',
  'kernel_reference.cpp',
  'kernel_subject.cpp',
  'population_recipes.cpp',
  'populations.cpp',
  'recipe_writer.cpp',
  'signature.cpp',
)
