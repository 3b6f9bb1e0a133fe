// From a goal to the ratios whose maximum answers it, and from that maximum to words.
#include <fmt/core.h>

#include "ulpgauge/prove/analyser/analyser.hpp"
#include "ulpgauge/prove/analyser/constraints.hpp"
#include "ulpgauge/prove/analyser/premises.hpp"
#include "ulpgauge/prove/analyser/ratio.hpp"
#include "ulpgauge/support/text.hpp"
#include "ulpgauge/tape/operations.hpp"

namespace ulpgauge {
namespace {

using analyser::Arithmetic;
using analyser::Box;
using analyser::Context;
using analyser::Flips;
using analyser::Maximum;
using analyser::Obstacle;
using analyser::Ratio;
using InputSet = std::vector<bool>;

/// The sets of inputs that a base might scale with: each group, and then all but the deviations.
std::vector<InputSet> scaling_candidates(const Goal& goal) {
  std::vector<InputSet> sets;
  std::size_t column = 0;
  for (const Group& group : goal.kernel->inputs) {
    InputSet& set = sets.emplace_back(goal.box.size());
    for (std::size_t k = 0; k < group.columns.size(); ++k) {
      set.at(column++) = true;
    }
  }
  sets.emplace_back(goal.box.size() - goal.kernel->uncertainties.size(), true)
      .resize(goal.box.size());
  return sets;
}

struct Attempt {
  Maximum maximum;
  bool is_scaled = false;
  bool is_constrained = false;
};

Attempt attempt(const Goal& goal, const Box& box, const std::vector<InputSet>& candidates,
                Context& context, std::uint64_t budget, Arithmetic first) {
  const Tape& subject = goal.kernel->subject.tape();
  std::vector<Ratio> ratios;
  Attempt result;
  for (std::size_t k = 0; k < goal.outputs.size(); ++k) {
    const Node output = subject.outputs.at(goal.outputs[k]);
    const Node unit = goal.base.outputs[k];
    std::optional<analyser::Scaling> scaling;
    for (auto set = candidates.begin(); !scaling && set != candidates.end(); ++set) {
      scaling = analyser::find_scaling(subject, output, goal.base, unit, *set, box);
    }
    ratios.emplace_back(Ratio::Parts{&subject, output, &goal.base, unit, &goal.kernel->precondition,
                                     &goal.invariant,
                                     goal.stable_branches ? Flips::left_out : Flips::bounded,
                                     goal.kernel->uncertainties},
                        context, box, scaling);
    result.is_scaled = result.is_scaled || scaling;
    result.is_constrained = result.is_constrained || ratios.back().is_constrained();
  }
  result.maximum = analyser::maximise(ratios, context, budget, first);
  return result;
}

/// Which inputs a bound that rests on the invariant covers, as such a clause.
std::string coverage(const Goal& goal) {
  const InputSet is_read = analyser::inputs_of(*goal.invariant, goal.invariant->outputs[0]);
  std::vector<std::string> groups;
  auto column = is_read.begin();
  for (const Group& group : goal.kernel->inputs) {
    const auto first = std::exchange(column, column + std::ssize(group.columns));
    if (std::find(first, column, true) != column) {
      groups.push_back(quote(group.name));
    }
  }
  return "; it covers the population of " + join(groups, " and ") +
         ", and not the whole box around it";
}

std::string method(const Attempt& result) {
  const auto& [bound, boxes, floor, stopped_early] = result.maximum;
  const double room = bound.ulps > floor ? std::ceil(100 * (1 - floor / bound.ulps)) : 0;
  return fmt::format("branch and bound on {} {}{}{}; {}", boxes, boxes == 1 ? "box" : "boxes",
                     result.is_scaled ? " at unit scale" : "",
                     result.is_constrained ? " under the precondition" : "",
                     room <= 50 ? fmt::format("more could gain at most {}%", room)
                                : "more might gain much");
}

Analysis find_bound(const Goal& goal, std::uint64_t budget, Arithmetic first, Stopping stopping) {
  if (!goal.kernel->is_on_tapes()) {
    return {{}, "the subject is a loop or compiled code, and has no tape"};
  }
  if (!goal.is_well_formed()) {
    return {{}, "the base is not a function of the inputs"};
  }
  const Box box = analyser::finite_box(goal);
  if (const auto reason = analyser::refusal(goal, box)) {
    return {{}, *reason};
  }
  budget *= goal.options.effort;
  Context context{goal.format, goal.options};
  context.persists = goal.options.effort > 1 || stopping == Stopping::persistent;
  if (goal.kernel->termination && !analyser::loops_end(goal, box, context, budget)) {
    return {{},
            "a loop may pass its limit, an assertion may fail, an index or an integer may be out "
            "of range, a variable may not be set, or this format may change a test of constants"};
  }
  Attempt result = attempt(goal, box, scaling_candidates(goal), context, budget, first);
  // At unit scale, flushing and absolute input errors count even where the box keeps far from zero.
  const bool has_floor = goal.format.flushes || std::ranges::any_of(goal.kernel->uncertainties,
                                                                    [](const Uncertainty& error) {
                                                                      return error.abs > 0;
                                                                    });
  const bool has_failed = result.maximum.bound.obstacle != Obstacle::none;
  if (result.is_scaled && (has_failed || has_floor)) {
    const Attempt plain = attempt(goal, box, {}, context, budget, first);
    result = has_failed || plain.maximum.bound.ulps < result.maximum.bound.ulps ? plain : result;
  }
  const analyser::Estimate& bound = result.maximum.bound;
  if (bound.obstacle != Obstacle::none) {
    const Tape& tape = bound.is_in_base ? goal.base : goal.kernel->subject.tape();
    return {{}, describe(bound.obstacle, tape, bound.source, goal.format)};
  }
  if (bound.is_excluded && result.is_constrained) {
    return {{}, "no input in these ranges meets the precondition"};
  }
  return {bound.ulps,
          method(result) + (goal.invariant ? coverage(goal) : "") + allowances(goal),
          {},
          result.maximum.stopped_early ? std::optional(result.maximum.floor) : std::nullopt};
}

} // namespace

std::string allowances(const Goal& goal) {
  const auto is_elementary = [](const Instruction& instruction) {
    return operation_of(instruction.op).accuracy == Operation::library;
  };
  std::string text;
  if (std::ranges::any_of(goal.kernel->subject.tape().code, is_elementary)) {
    const double ulps = goal.options.libm_ulps;
    text += ulps > 0.5 ? fmt::format("; elementary functions may err by {} {}", ulps,
                                     ulps == 1 ? "ulp" : "ulps")
                       : "; elementary functions are taken as correctly rounded";
  }
  text += goal.kernel->uncertainties.empty() ? "" : "; the declared input error is included";
  text += goal.stable_branches ? "; inputs that flip a branch are left out" : "";
  text += goal.options.may_fuse ? "; any product may be fused into a sum" : "";
  return text + (goal.format.flushes ? "; subnormals may be flushed as on x86 or ARM" : "");
}

Analysis analyse(const Goal& goal, std::uint64_t budget, AffineForms forms, Stopping stopping) {
  Analysis analysis = find_bound(
      goal, budget, forms == AffineForms::everywhere ? Arithmetic::affine : Arithmetic::intervals,
      stopping);
  analysis.may_flip = possible_flip(goal, budget);
  return analysis;
}

} // namespace ulpgauge
