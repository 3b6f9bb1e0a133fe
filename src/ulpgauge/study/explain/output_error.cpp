#include "ulpgauge/study/explain/output_error.hpp"

#include <algorithm>

#include "ulpgauge/measure/nearest_form.hpp"
#include "ulpgauge/model/column_formats.hpp"
#include "ulpgauge/support/map_vector.hpp"

namespace ulpgauge::explain {
namespace {

constexpr int least_top_precision = 4096;

Criterion by_output(const Kernel& kernel, const Criterion& criterion) {
  const CriterionText& text = criterion.text;
  return text.error.empty() ? criterion
                            : compile_criterion(kernel, {.base = "abs(out) + tiny",
                                                         .outputs = text.outputs,
                                                         .as_rotations = text.as_rotations});
}

} // namespace

double ratio(const Real& a, const Real& b) {
  if (a.is_zero() || !a.is_finite()) {
    return a.is_zero() ? 0 : infinity;
  }
  Real quotient;
  mpfr_div(quotient.get(), a.get(), b.get(), MPFR_RNDN);
  return abs(quotient).to_double();
}

Real difference(const Real& a, const Real& b) {
  Real result = Real::with_precision(128);
  mpfr_sub(result.get(), a.get(), b.get(), MPFR_RNDN);
  return result;
}

bool is_known_to(const Interval& x, int bits) {
  return x.is_bounded() && (x.is_point() || x.width().binade() < x.magnitude().binade() - bits);
}

Tape tape_of_output(const Kernel& kernel, const Tape& tape, std::size_t output) {
  TapeBuilder builder;
  const std::vector<Node> inputs = add_columns(builder, kernel.inputs);
  return builder.finish(std::array{builder.splice(tape, inputs).at(output)});
}

int enclose_until(IntervalMachine& machine, const Format& format, std::span<const Interval> inputs,
                  const std::function<bool()>& is_enough) {
  Ladder ladder = ladder_for(format, least_top_precision);
  for (bool is_done = false; !is_done && ladder.climb();) {
    const PrecisionScope rung(ladder.bits);
    ladder.bits > 2 * ladder.first ? machine.enclose_with_rationals(inputs)
                                   : machine.enclose(inputs);
    is_done = is_enough();
  }
  return ladder.bits;
}

OutputEvaluator::OutputEvaluator(const Kernel& kernel, const Format& format,
                                 const Criterion& criterion)
    : kernel_(&kernel), has_error_expression_(!criterion.text.error.empty()),
      criterion_(by_output(kernel, criterion)), evaluator_(kernel, format, {&criterion_, 1}) {}

std::optional<std::size_t> OutputEvaluator::worst_term(std::span<const Real> inputs) try {
  // Zeros of two signs are equal, but may not give equal results.
  const auto is_same = [](const Real& a, const Real& b) {
    return a == b && mpfr_signbit(a.get()) == mpfr_signbit(b.get());
  };
  if (term_ && std::ranges::equal(inputs, inputs_, is_same)) {
    return term_;
  }
  term_.reset();
  inputs_.assign(inputs.begin(), inputs.end());
  const SampleError error = evaluator_.confirm(inputs, 0);
  // An error too near a limit to place is still known well enough.
  const bool is_known = error.status == SampleStatus::counted ||
                        (error.status == SampleStatus::unresolved && error.hi < infinity);
  return term_ = is_known ? std::optional(error.term) : std::nullopt;
} catch (const NegativeBase&) {
  return std::nullopt;
}

OutputSample OutputEvaluator::loaded(std::size_t output) const {
  const std::vector<Real> computed = evaluator_.computed();
  std::vector<Interval> exact = evaluator_.exact();
  const PrecisionScope enough(static_cast<int>(exact[output].lower().precision()) + 128);
  if (criterion_.text.as_rotations) {
    const auto given =
        map_vector(computed, [](const Real& x) { return Interval(x.is_finite() ? x : Real()); });
    std::size_t first = 0;
    for (const Group& group : kernel_->outputs) {
      const std::size_t size = group.columns.size();
      take_nearest_form<Interval>(group.role, std::span(given).subspan(first, size),
                                  std::span(exact).subspan(first, size));
      first += size;
    }
  }
  const auto term = std::ranges::find(criterion_.outputs, output) - criterion_.outputs.begin();
  return {computed[output], exact[output].contains(0) ? Real() : exact[output].midpoint(),
          exact[output].width(), evaluator_.unit(0, static_cast<std::size_t>(term)).midpoint()};
}

std::optional<OutputSample> OutputEvaluator::at(std::span<const Real> inputs, std::size_t output) {
  return worst_term(inputs) ? std::optional(loaded(output)) : std::nullopt;
}

std::optional<OutputSample> OutputEvaluator::at(std::span<const Real> inputs, std::size_t output,
                                                int bits) {
  std::optional<OutputSample> sample = at(inputs, output);
  while (sample && !is_known_to(evaluator_.exact()[output], bits) && evaluator_.climb()) {
    sample = loaded(output);
  }
  return sample;
}

std::optional<std::size_t> OutputEvaluator::worst_output(std::span<const Real> inputs) {
  const std::optional<std::size_t> term = worst_term(inputs);
  if (!term) {
    return std::nullopt;
  }
  const std::size_t worst = criterion_.outputs[*term];
  if (!has_error_expression_ && loaded(worst).computed.is_finite()) {
    return worst;
  }
  // Of several infinite errors, that of the largest output tells the most.
  return std::ranges::max(criterion_.outputs, {}, [&](std::size_t output) {
    const OutputSample sample = loaded(output);
    return std::pair(ratio(sample.error(), 1), ratio(sample.exact, 1));
  });
}

} // namespace ulpgauge::explain
