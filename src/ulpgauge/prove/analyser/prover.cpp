#include <fmt/core.h>

#include "ulpgauge/model/column_formats.hpp"
#include "ulpgauge/model/input_error.hpp"
#include "ulpgauge/number/round_outward.hpp"
#include "ulpgauge/prove/analyser/analyser.hpp"
#include "ulpgauge/prove/analyser/constraints.hpp"
#include "ulpgauge/prove/analyser/identity.hpp"
#include "ulpgauge/prove/analyser/ratio.hpp"
#include "ulpgauge/prove/coq/node_ranges.hpp"
#include "ulpgauge/support/map_vector.hpp"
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

/// An infinite end stands for the format's last finite number, and stays if no double is as large.
Box finite_box(const Goal& goal) {
  const std::vector<Format> formats = column_formats(goal.kernel->inputs, goal.format);
  Box box = goal.box;
  for (std::size_t i = 0; i < box.size(); ++i) {
    const double last = largest_finite(formats.at(i)).to_double(MPFR_RNDU);
    box[i] = {box[i].lo == -infinity ? -last : box[i].lo, box[i].hi == infinity ? last : box[i].hi};
  }
  return box;
}

/// Holds the true values of the inputs of `box`.
Box with_true_values(const Goal& goal, const Box& box) {
  const std::optional<Tape> truths = true_inputs(*goal.kernel);
  if (!truths) {
    return box;
  }
  const PrecisionScope precision(64);
  const Tape exact = analyser::all_exact(*truths);
  const std::vector<Interval> ranges = node_ranges(exact, goal.format, box);
  return map_vector(exact.outputs, [&](Node node) { return round_outward(ranges[node]); });
}

/// Why the goal is out of reach, where that is plain without analysis.
std::optional<std::string> refusal(const Goal& goal, const Box& box) {
  const Kernel& kernel = *goal.kernel;
  for (std::size_t i = 0; i < box.size(); ++i) {
    if (!box[i].is_finite() || box[i].lo > box[i].hi) {
      return "the range of " + quote(columns_of(kernel.inputs).at(i)) +
             (box[i].lo > box[i].hi ? " is empty"
                                    : " goes beyond that of a double, which the analyser works in");
    }
  }
  if (std::ranges::any_of(std::span(box).last(kernel.uncertainties.size()),
                          [](DoubleInterval deviation) { return deviation.magnitude() > 1; })) {
    return "a deviation goes beyond the declared input error";
  }
  const Tape& subject = kernel.subject.tape();
  const Tape meaning = nominal_meaning(kernel);
  if (!analyser::provably_equal(subject, meaning, goal.outputs) &&
      !analyser::provably_equal_in(with_true_values(goal, box), goal.format, subject, meaning,
                                   goal.outputs)) {
    return "the subject could not be shown equal to its meaning in real arithmetic";
  }
  return {};
}

/// Whether each condition of `termination` holds, as computed and exactly, wherever the
/// precondition does. The tape that is analysed divides by zero unless they hold, so it has a bound
/// only then.
bool loops_end(const Goal& goal, const Box& box, Context& context, std::uint64_t budget) {
  constexpr Rounding exact = Rounding::exact;
  TapeBuilder builder;
  const std::vector<Node> inputs = add_columns(builder, goal.kernel->inputs);
  const Node one = builder.constant(1, exact);
  const Node fault = builder.apply(Op::div, exact, one, builder.constant(0, exact));
  Node result = one;
  for (const Node condition : builder.splice(*goal.kernel->termination, inputs)) {
    result = builder.apply(Op::select, exact, condition, result, fault);
  }
  const Tape tape = builder.finish(std::array{result, one});
  Ratio ratio(
      {&tape, tape.outputs[0], &tape, tape.outputs[1], &goal.kernel->precondition, &goal.invariant},
      context, box, {});
  return analyser::maximise({&ratio, 1}, context, budget).bound.obstacle == Obstacle::none;
}

/// What stands in the way of showing that nothing flips on the way to these nodes of the subject.
/// The tape that is analysed only asks whether they are finite, so it has no error to bound.
analyser::Estimate flip_before(std::span<const Node> nodes, const Goal& goal, const Box& box,
                               std::uint64_t budget) {
  Tape tape = goal.kernel->subject.tape();
  const auto append = [&](Op op, Node a, Node b) {
    tape.code.push_back({op, Rounding::exact, {a, b}});
    return static_cast<Node>(tape.code.size() - 1);
  };
  const Node unit = append(Op::is_finite, append(Op::eps, 0, 0), 0);
  Node all = unit;
  for (const Node node : nodes) {
    all = append(Op::min, all, append(Op::is_finite, node, 0));
  }
  Context context{goal.format, goal.options};
  Ratio ratio({&tape, all, &tape, unit, &goal.kernel->precondition, &goal.invariant,
               Flips::forbidden, goal.kernel->uncertainties},
              context, box, {});
  return analyser::maximise({&ratio, 1}, context, budget).bound;
}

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
  const auto& [bound, boxes, floor] = result.maximum;
  const double room = bound.ulps > floor ? std::ceil(100 * (1 - floor / bound.ulps)) : 0;
  return fmt::format("branch and bound on {} {}{}{}; {}", boxes, boxes == 1 ? "box" : "boxes",
                     result.is_scaled ? " at unit scale" : "",
                     result.is_constrained ? " under the precondition" : "",
                     room <= 50 ? fmt::format("more could gain at most {}%", room)
                                : "more might gain much");
}

Analysis find_bound(const Goal& goal, std::uint64_t budget, Arithmetic first) {
  if (!goal.kernel->is_on_tapes()) {
    return {{}, "the subject is a loop or compiled code, and has no tape"};
  }
  if (!goal.is_well_formed()) {
    return {{}, "the base is not a function of the inputs"};
  }
  const Box box = finite_box(goal);
  if (const auto reason = refusal(goal, box)) {
    return {{}, *reason};
  }
  budget *= goal.options.effort;
  Context context{goal.format, goal.options};
  if (goal.kernel->termination && !loops_end(goal, box, context, budget)) {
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
  return {bound.ulps, method(result) + (goal.invariant ? coverage(goal) : "") + allowances(goal)};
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

Analysis analyse(const Goal& goal, std::uint64_t budget, AffineForms forms) {
  Analysis analysis = find_bound(
      goal, budget, forms == AffineForms::everywhere ? Arithmetic::affine : Arithmetic::intervals);
  analysis.may_flip = possible_flip(goal, budget);
  return analysis;
}

std::string possible_flip(const Goal& goal, std::uint64_t budget) {
  if (!goal.kernel->is_on_tapes()) {
    return {};
  }
  const Tape& subject = goal.kernel->subject.tape();
  std::vector<Node> outputs;
  for (const std::size_t output : goal.outputs) {
    outputs.push_back(subject.outputs.at(output));
  }
  const std::vector<bool> needed = analyser::needed_by(subject, outputs);
  std::vector<Node> jumps;
  for (Node n = 0; n < needed.size(); ++n) {
    if (needed[n] && analyser::can_flip(subject.code[n].op)) {
      jumps.push_back(n);
    }
  }
  if (jumps.empty()) {
    return {};
  }
  const Box box = finite_box(goal);
  Node suspect = jumps.front();
  const auto is_usable = [](DoubleInterval x) { return x.is_finite() && x.lo <= x.hi; };
  if (box.size() == subject.input_count && std::ranges::all_of(box, is_usable)) {
    // The outputs need no arm that is not taken, and the jumps need nothing that comes after them.
    constexpr std::uint64_t share = 16;
    analyser::Estimate found = flip_before(outputs, goal, box, budget / share);
    if (found.obstacle != Obstacle::none && found.obstacle != Obstacle::flip) {
      found = flip_before(jumps, goal, box, budget / share);
    }
    if (found.obstacle == Obstacle::none) {
      return {};
    }
    suspect = *std::lower_bound(jumps.begin(), jumps.end() - 1, found.source);
  }
  const std::string place = subject.place_of(suspect);
  return std::string(name_of(subject.code[suspect].op)) + (place.empty() ? "" : " at " + place);
}

} // namespace ulpgauge
