cmake_minimum_required(VERSION 3.16)
project(consumer CXX)

find_package(PkgConfig REQUIRED)
pkg_check_modules(ulpgauge REQUIRED IMPORTED_TARGET ulpgauge)

add_executable(own_kernel own_kernel.cpp)
target_link_libraries(own_kernel PkgConfig::ulpgauge)
target_compile_features(own_kernel PRIVATE cxx_std_20)
