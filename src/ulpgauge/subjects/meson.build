subdir('source/lift')

front_sources += files(
  'meaning.cpp',
  'problem.cpp',
  'registry.cpp',
  'request.cpp',
)

foreach folder : ['formulas', 'fpcore', 'iteration', 'rigid_body', 'skeleton', 'source']
  subdir(folder)
endforeach
