#include <fmt/core.h>

#include "ulpgauge/prove/analyser/analyser.hpp"
#include "ulpgauge/prove/analyser/identity.hpp"
#include "ulpgauge/prove/analyser/ratio.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge {
namespace {

using analyser::Obstacle;
using InputSet = std::vector<bool>;

std::string describe(Obstacle obstacle) {
  switch (obstacle) {
  case Obstacle::division_by_zero: return "a division by zero is possible";
  case Obstacle::negative_root: return "the square root of a negative number is possible";
  case Obstacle::overflow: return "overflow is possible";
  case Obstacle::elementary_function: return "the analyser has no rule for trigonometric functions";
  case Obstacle::vanishing_base: return "the base can vanish where the error need not";
  default: return "the bound is too large to state";
  }
}

/// Why the goal is out of reach, where that is plain without analysis.
std::optional<std::string> refusal(const Goal& goal) {
  const Kernel& kernel = *goal.kernel;
  if (!kernel.is_on_tapes()) {
    return "the subject is a loop or compiled code, and has no tape";
  }
  if (!goal.is_well_formed()) {
    return "the base is not a function of the inputs";
  }
  if (goal.options.may_fuse || goal.options.libm_ulps > 0.5 || goal.format.flushes ||
      kernel.termination) {
    return "the analyser has no rule for fusing, flushing, loops or an inexact libm";
  }
  for (std::size_t i = 0; i < goal.box.size(); ++i) {
    const auto [lo, hi] = goal.box[i];
    if (!std::isfinite(lo) || !std::isfinite(hi) || lo > hi) {
      return quote(columns_of(kernel.inputs).at(i)) + " has no finite range";
    }
  }
  if (!analyser::provably_equal(kernel.subject.tape(), kernel.reference.tape(), goal.outputs)) {
    return "the subject could not be shown equal to its meaning in real arithmetic";
  }
  return {};
}

/// The sets of inputs that a base might scale with: each group, and then all of them.
std::vector<InputSet> scaling_candidates(const Goal& goal) {
  std::vector<InputSet> sets;
  std::size_t column = 0;
  for (const Group& group : goal.kernel->inputs) {
    InputSet& set = sets.emplace_back(goal.box.size());
    for (std::size_t k = 0; k < group.columns.size(); ++k) {
      set.at(column++) = true;
    }
  }
  sets.emplace_back(goal.box.size(), true);
  return sets;
}

struct Attempt {
  analyser::Maximum maximum;
  bool is_scaled = false;
};

Attempt attempt(const Goal& goal, const std::vector<InputSet>& candidates, std::uint64_t budget) {
  const Tape& subject = goal.kernel->subject.tape();
  std::vector<analyser::Ratio> ratios;
  bool is_scaled = false;
  for (std::size_t k = 0; k < goal.outputs.size(); ++k) {
    const Node output = subject.outputs.at(goal.outputs[k]);
    const Node unit = goal.base.outputs[k];
    std::optional<analyser::Scaling> scaling;
    for (auto set = candidates.begin(); !scaling && set != candidates.end(); ++set) {
      scaling = analyser::find_scaling(subject, output, goal.base, unit, *set, goal.box);
    }
    is_scaled = is_scaled || scaling;
    ratios.emplace_back(subject, output, goal.base, unit, goal.format, goal.box, scaling);
  }
  return {analyser::maximise(ratios, budget), is_scaled};
}

} // namespace

Analysis analyse(const Goal& goal, std::uint64_t budget) {
  if (const auto reason = refusal(goal)) {
    return {{}, *reason};
  }
  Attempt result = attempt(goal, scaling_candidates(goal), budget);
  if (result.is_scaled && result.maximum.bound.obstacle != Obstacle::none) {
    result = attempt(goal, {}, budget);
  }
  const auto& [bound, boxes, floor] = result.maximum;
  if (bound.obstacle != Obstacle::none) {
    return {{}, describe(bound.obstacle)};
  }
  const double room = bound.ulps > floor ? std::ceil(100 * (1 - floor / bound.ulps)) : 0;
  return {bound.ulps,
          fmt::format("branch and bound on {} {}{}; {}", boxes, boxes == 1 ? "box" : "boxes",
                      result.is_scaled ? " at unit scale" : "",
                      room <= 50 ? fmt::format("more could gain at most {}%", room)
                                 : "more might gain much")};
}

} // namespace ulpgauge
