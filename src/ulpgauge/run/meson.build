front_sources += files(
  'checkpoint.cpp',
  'journal.cpp',
  'platform.cpp',
  'progress.cpp',
  'publish.cpp',
  'runner.cpp',
  'team.cpp',
)
