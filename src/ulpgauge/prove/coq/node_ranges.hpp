#pragma once

#include <span>
#include <vector>

#include "ulpgauge/number/double_interval.hpp"
#include "ulpgauge/number/interval.hpp"
#include "ulpgauge/tape/tape.hpp"

namespace ulpgauge {

/// For each node, an interval that contains its value, roundings included, for all inputs in
/// `box`. Where it `is_bounded`, the node cannot overflow or fault.
std::vector<Interval> node_ranges(const Tape& tape, const Format& format,
                                  std::span<const DoubleInterval> box);

} // namespace ulpgauge
