engine_sources += files(
  'interval_machine.cpp', 'rational_operations.cpp',
  'vector/by_mpfr.cpp',
  'vector/execute.cpp',
  'vector/lane_machine.cpp',
  'vector/plan.cpp',
  'vector/sums.cpp',
)
