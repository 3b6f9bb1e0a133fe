engine_sources += files('check_table.cpp')

front_sources += files(
  'checkpoint.cpp',
  'parallel_executor.cpp',
  'platform.cpp',
  'progress.cpp',
  'publish.cpp',
  'runner.cpp',
  'stop_signals.cpp',
)
