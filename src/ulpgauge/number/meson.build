engine_sources += files(
  'format.cpp',
  'interval.cpp',
  'interval_functions.cpp',
  'numeral.cpp',
  'rational.cpp',
  'real.cpp',
)
