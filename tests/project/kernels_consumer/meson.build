project('consumer', 'cpp', default_options: ['cpp_std=c++20'])

executable('dot', 'dot.cpp', dependencies: dependency('ulpgauge-kernels'))
