write_statements = executable(
  'write_statements',
  meson.project_source_root() / 'proofs' / 'write_statements.cpp',
  dependencies: internal_dep,
  override_options: ['optimization=0'],
  build_by_default: false,
)

# Skipped where Coq is not installed.
test(
  'coq',
  find_program('recheck'),
  args: [write_statements, meson.current_build_dir() / 'coq'],
  timeout: 900,
  suite: 'proofs',
  priority: 1,
)
