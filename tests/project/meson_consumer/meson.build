project('consumer', 'cpp', default_options: ['cpp_std=c++20'])

# The subproject gets these too, and must be sound all the same.
add_global_arguments('-ffast-math', language: 'cpp')
add_global_link_arguments('-ffast-math', language: 'cpp')

executable('own_kernel', 'own_kernel.cpp', dependencies: dependency('ulpgauge'))
