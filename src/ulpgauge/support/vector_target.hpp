// The instruction set that vector code runs on. The choice changes the speed and nothing else.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ulpgauge {

/// The targets that this build has and this machine runs, best first, by Highway's names.
std::vector<std::string> vector_targets();

/// The target in use.
std::string vector_target();

/// Forces one of `vector_targets()`, in any case of letters; an empty name gives the best. Call it
/// while no other thread runs. Throws InputError for any other name.
void use_vector_target(std::string_view name);

/// Forces the target that ULPGAUGE_TARGET names, if it is set.
void use_vector_target_of_environment();

} // namespace ulpgauge
