#pragma once

#include <string>

#include "ulpgauge/study/trial.hpp"

namespace ulpgauge::pair {

/// Tries the meaning of a trial's kernel, and that of another with its signature, on the trial's
/// first samples. Throws InputError if they differ in the upper half of the format's bits. Gives a
/// clause on any smaller difference, as a constant that each rounds otherwise makes; or nothing,
/// which does not prove them equal.
std::string compare_meanings(const Trial& trial, const Kernel& other);

/// The same at a witness, which may lie where the samples missed a difference. Gives a clause on
/// a difference of any size, and refuses none: two roundings of one threshold make a large one, in
/// the sliver between them.
std::string compare_meanings_at(const Problem& problem, const Kernel& other,
                                const Witness& witness);

} // namespace ulpgauge::pair
