// Steps for which the processor has no instruction. Vector code settles the lanes that it can, and
// MPFR the rest, one by one. Lanes from `size` on get unspecified values.
#pragma once

#include "ulpgauge/reference/vector/ball_block.hpp"
#include "ulpgauge/reference/vector/plan.hpp"

namespace ulpgauge::lanes {

/// For a step whose method is not `hardware`.
void run_in_software(const RoundedStep& step, const Format& subject, double* const* planes,
                     std::size_t size);

/// An exact operation other than `select`, and its partner if `results` has room for two. Operands
/// past its arity are not read.
void enclose_in_software(Op op, const Format& subject, const std::array<BallBlock, 3>& operands,
                         std::size_t size, std::span<BallBlock> results);

} // namespace ulpgauge::lanes
