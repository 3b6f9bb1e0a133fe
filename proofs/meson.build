# The manifest is built into the program, so that `run` needs neither Coq nor the source tree.
proof_sources = configure_file(
  input: 'manifest.cpp.in',
  output: 'manifest.cpp',
  configuration: {'MANIFEST': import('fs').read('manifest.txt')},
)
