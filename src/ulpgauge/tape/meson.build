engine_sources += files(
  'operations.cpp',
  'rounded_machine.cpp',
)

front_sources += files(
  'builder.cpp',
  'expression.cpp',
  'expression_syntax.cpp',
  'tensor_algebra.cpp',
  'tracer.cpp',
)
