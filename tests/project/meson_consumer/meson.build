project('consumer', 'cpp', default_options: ['cpp_std=c++20'])

executable('own_kernel', 'own_kernel.cpp', dependencies: dependency('ulpgauge'))
