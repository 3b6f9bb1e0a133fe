engine_sources += files(
  'format.cpp',
  'interval.cpp',
  'interval_trigonometry.cpp',
  'numeral.cpp',
  'rational.cpp',
  'real.cpp',
)
