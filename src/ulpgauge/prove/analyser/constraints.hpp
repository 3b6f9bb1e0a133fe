// What a kernel's precondition or a domain's invariant says beyond the box. Claims are only about
// the inputs that meet them.
#pragma once

#include <optional>

#include "ulpgauge/prove/analyser/error_graph.hpp"

namespace ulpgauge::analyser {

/// The parts of a precondition that `and` joins, as the outputs of one tape, less those that hold
/// throughout the box and those that read an input marked in `ignored`, which may be empty. Leaving
/// a part out only widens a claim.
Tape open_conjuncts(const std::optional<Tape>& precondition, const Format& format, const Box& box,
                    const std::vector<bool>& ignored);

/// Those of the conjuncts of whose inputs at least half are marked. The others would cost more than
/// they tell of the marked ones.
Tape conjuncts_about(Tape conjuncts, const std::vector<bool>& inputs);

/// For each input, whether the node needs it.
std::vector<bool> inputs_of(const Tape& tape, Node node);

/// For each of the first nodes of `tape`, a range that holds its exact value wherever the conjuncts
/// hold. No box along the edge of a + b > c + 1e-9 shows that (a + b - c) / 2 is positive, but this
/// does: it finds the nodes that are a multiple of the two sides' difference, plus a constant.
/// Two inputs that a conjunct says are equal count as one.
std::vector<DoubleInterval> implied_limits(const Tape& conjuncts, const Tape& tape);

} // namespace ulpgauge::analyser
