#pragma once

#include <cstddef>
#include <span>

#include "ulpgauge/tape/tape.hpp"

namespace ulpgauge::analyser {

/// True only if the outputs listed are equal in real arithmetic wherever both tapes have a value.
/// It sees through reordered sums, distributed products and fused multiply-adds of modest size;
/// false means only that no proof was found.
bool provably_equal(const Tape& a, const Tape& b, std::span<const std::size_t> outputs);

} // namespace ulpgauge::analyser
