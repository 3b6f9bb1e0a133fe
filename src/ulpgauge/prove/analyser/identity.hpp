#pragma once

#include <cstddef>
#include <span>

#include "ulpgauge/number/double_interval.hpp"
#include "ulpgauge/number/interval.hpp"
#include "ulpgauge/tape/tape.hpp"

namespace ulpgauge::analyser {

/// True only if the outputs listed are equal in real arithmetic wherever both tapes have a value.
/// It sees through reordered sums, distributed products and fused multiply-adds of modest size;
/// false means only that no proof was found.
bool provably_equal(const Tape& a, const Tape& b, std::span<const std::size_t> outputs);

/// The same within a finite box. It also sees through the branches and the scalings that the box
/// decides, through products of roots, and through the angles of parallel vectors.
bool provably_equal_in(std::span<const DoubleInterval> box, const Format& format, const Tape& a,
                       const Tape& b, std::span<const std::size_t> outputs);

/// The tape with every instruction exact, its inputs included.
Tape all_exact(const Tape& tape);

} // namespace ulpgauge::analyser
