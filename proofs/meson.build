# The manifest is built into the program, so that `run` needs neither Coq nor the source tree.
filesystem = import('fs')
proof_sources = [
  configure_file(
    input: 'manifest.cpp.in',
    output: 'manifest.cpp',
    configuration: {'MANIFEST': filesystem.read('manifest.txt')},
  ),
]

# So is the checker of certificates, which `run --certify` compiles when it is first needed.
checker = ''
foreach name : ['Tape', 'Rounding'] + filesystem.read('certificate/order.txt').split()
  path = name in ['Tape', 'Rounding'] ? name : 'certificate' / name
  checker += '\n{"' + name + '", R"coq(' + filesystem.read(path + '.v') + ')coq"},'
endforeach
proof_sources += configure_file(
  input: 'checker.cpp.in',
  output: 'checker.cpp',
  configuration: {'SOURCES': checker},
)
