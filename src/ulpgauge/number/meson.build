engine_sources += files(
  'affine_form.cpp',
  'format.cpp',
  'interval.cpp',
  'interval_functions.cpp',
  'interval_in_place.cpp',
  'numeral.cpp',
  'piecewise_functions.cpp',
  'rational.cpp',
  'real.cpp',
  'scaled_ball.cpp',
)
