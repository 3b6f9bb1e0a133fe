front_sources += files('flags.cpp', 'lift.cpp', 'module.cpp', 'programs.cpp')

# Meson's own search for LLVM knows only the versions that are older than it.
llvm_config = find_program(
  'llvm-config-22',
  'llvm-config',
  version: ['>=22', '<23'],
  required: get_option('llvm'),
)
has_llvm = false
lift_config = configuration_data({'ULPGAUGE_CLANG': '""', 'ULPGAUGE_LIFT_BUILT': '""'})
lift_config.set_quoted(
  'ULPGAUGE_LIFT_INSTALLED',
  get_option('prefix') / get_option('bindir') / 'ulpgauge-lift',
)

if llvm_config.found()
  llvm_says = {}
  foreach question : ['bindir', 'includedir', 'libdir', 'libs']
    llvm_says += {question: run_command(llvm_config, '--' + question, check: false).stdout().strip()}
  endforeach
  has_llvm = get_option('llvm').require(
    import('fs').is_file(llvm_says['includedir'] / 'llvm/IR/Module.h'),
    error_message: 'the headers of LLVM (llvm-22-dev) are not installed',
  ).allowed()
endif

if has_llvm
  llvm = declare_dependency(
    compile_args: ['-isystem' + llvm_says['includedir']],
    link_args: ['-L' + llvm_says['libdir'], '-Wl,-rpath,' + llvm_says['libdir']]
    + llvm_says['libs'].split(),
  )
  lift_config.set_quoted('ULPGAUGE_CLANG', llvm_says['bindir'] / 'clang')
  lift_config.set_quoted('ULPGAUGE_LIFT_BUILT', meson.project_build_root() / 'ulpgauge-lift')
  subdir('program')
endif
configure_file(output: 'lift_config.hpp', configuration: lift_config)
