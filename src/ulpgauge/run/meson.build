front_sources += files(
  'checkpoint.cpp',
  'journal.cpp',
  'parallel_executor.cpp',
  'platform.cpp',
  'progress.cpp',
  'publish.cpp',
  'runner.cpp',
)
