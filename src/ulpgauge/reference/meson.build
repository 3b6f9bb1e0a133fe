engine_sources += files(
  'box_machine.cpp',
  'interval_machine.cpp',
  'progress.cpp',
  'rational_operations.cpp',
  'vector/by_mpfr.cpp',
  'vector/execute.cpp',
  'vector/lane_machine.cpp',
  'vector/plan.cpp',
  'vector/sums.cpp',
)
