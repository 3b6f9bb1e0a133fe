// The reverse pass, written on a tape. What it writes can be run in any arithmetic: on intervals it
// gives a Jacobian over a box, and as code it gives a running error bound.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "ulpgauge/tape/builder.hpp"

namespace ulpgauge {

/// A derivative on a tape; nothing where it is zero at every input.
using Slope = std::optional<Node>;

/// The derivative of `result` in each node up to it, as exact instructions on those nodes' values.
///
/// An operation that picks, such as `select`, `abs` or `min`, has the derivative of the operand
/// that it picks, and a jump counts for nothing. So these bound the secants in a box only if no
/// operation's `jump` (operations.hpp) can be zero there. An arm that is not taken adds nothing,
/// even where it has no value. Throws InputError if a row of the table lacks a derivative.
std::vector<Slope> write_slopes(TapeBuilder& builder, Node result);

/// From the inputs of `tape` to the derivative of each output in each of the inputs listed, row by
/// row, in real arithmetic.
Tape jacobian_of(const Tape& tape, std::span<const std::size_t> inputs);

} // namespace ulpgauge
