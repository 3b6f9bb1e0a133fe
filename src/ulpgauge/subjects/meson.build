front_sources += files(
  'registry.cpp',
)

foreach folder : ['formulas', 'fpcore', 'rigid_body', 'skeleton']
  subdir(folder)
endforeach
