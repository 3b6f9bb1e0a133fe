engine_sources += files(
  'format.cpp',
  'interval.cpp',
  'interval_functions.cpp',
  'numeral.cpp',
  'piecewise_functions.cpp',
  'rational.cpp',
  'real.cpp',
)
