// What must hold of a goal before its error is worth bounding.
#pragma once

#include "ulpgauge/prove/analyser/error_graph.hpp"
#include "ulpgauge/prove/goal.hpp"

namespace ulpgauge::analyser {

/// An infinite end stands for the format's last finite number, and stays if no double is as large.
Box finite_box(const Goal& goal);

/// Why the goal is out of reach, where that is plain without analysis.
std::optional<std::string> refusal(const Goal& goal, const Box& box);

/// Whether each condition of the kernel's `termination` holds, as computed and exactly, wherever
/// the precondition does.
bool loops_end(const Goal& goal, const Box& box, Context& context, std::uint64_t budget);

} // namespace ulpgauge::analyser
