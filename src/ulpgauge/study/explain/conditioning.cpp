#include "ulpgauge/study/explain/conditioning.hpp"

#include <algorithm>

#include "ulpgauge/model/column_formats.hpp"
#include "ulpgauge/support/map_vector.hpp"
#include "ulpgauge/tape/derivatives.hpp"

namespace ulpgauge::explain {
namespace {

/// A condition number is given to three digits.
constexpr int bits_wanted = 14;
/// One below 2 to the minus this may be given as 0, which intervals can seldom prove it to be.
constexpr int negligible_bits = 160;

Interval power_of_two(int exponent) { return Interval(Real::power_of_two(exponent)); }

Interval sum_of(std::span<const Real> terms) {
  Interval sum;
  for (const Real& term : terms) {
    sum = sum + Interval(term);
  }
  return sum;
}

Tape value_and_slopes(const Tape& meaning, std::span<const std::size_t> columns) try {
  TapeBuilder builder;
  const std::vector<Node> inputs = builder.inputs(meaning.input_count, Rounding::exact);
  std::vector<Node> outputs = builder.splice(meaning, inputs, Rounding::exact);
  std::ranges::copy(builder.splice(jacobian_of(meaning, columns), inputs),
                    std::back_inserter(outputs));
  return builder.finish(outputs);
} catch (const InputError&) {
  return {};
}

} // namespace

std::optional<double> Sensitivity::condition() const {
  const Real sum = sum_of(terms).midpoint();
  return sum.is_zero() && value.is_zero() ? std::nullopt : std::optional(ratio(sum, value));
}

Real Sensitivity::unavoidable_error(std::span<const Format> inputs, const Format& output) const {
  Interval error =
      max(abs(Interval(value)), power_of_two(output.emin)) * power_of_two(-output.precision);
  for (std::size_t k = 0; k < terms.size(); ++k) {
    error = error + Interval(terms[k]) * power_of_two(-inputs[k].precision);
  }
  return error.midpoint();
}

std::vector<std::size_t> measured_inputs(const Kernel& kernel) {
  const std::size_t end = columns_of(kernel.inputs).size() - kernel.uncertainties.size();
  std::vector<std::size_t> columns;
  std::size_t column = 0;
  for (const Group& group : kernel.inputs) {
    for (std::size_t k = 0; k < group.columns.size(); ++k, ++column) {
      if (group.role != Role::count && column < end) {
        columns.push_back(column);
      }
    }
  }
  return columns;
}

Conditioning::Conditioning(const Kernel& kernel, const Format& format, std::size_t output)
    : format_(format), columns_(measured_inputs(kernel)),
      tape_(value_and_slopes(tape_of_output(kernel, kernel.reference.tape(), output), columns_)),
      machine_(tape_, format) {}

std::optional<Sensitivity> Conditioning::at(std::span<const Real> inputs) {
  if (tape_.outputs.empty()) {
    return std::nullopt;
  }
  const auto points = map_vector(inputs, [](const Real& x) { return Interval(x); });
  const Interval& value = machine_.enclosure(tape_.outputs[0]);
  Sensitivity found{.terms = std::vector<Real>(inputs.size())};
  Interval sum;
  machine_.load({});
  enclose_until(machine_, format_, points, [&] {
    sum = 0;
    for (std::size_t k = 0; k < columns_.size(); ++k) {
      // Rounding does not move a zero, so there need be no derivative in it.
      if (const std::size_t column = columns_[k]; !inputs[column].is_zero()) {
        const Interval term = abs(points[column] * machine_.enclosure(tape_.outputs[k + 1]));
        found.terms[column] = term.contains(0) ? Real() : term.midpoint();
        sum = sum + term;
      }
    }
    const Interval scale = sum + abs(value) * power_of_two(-negligible_bits);
    return scale.existence() == Existence::none ||
           (is_known_to(scale, bits_wanted) && is_known_to(value, bits_wanted));
  });
  if (!is_known_to(sum + abs(value), bits_wanted)) {
    return std::nullopt;
  }
  found.value = value.contains(0) ? Real() : value.midpoint();
  return found;
}

std::optional<Sensitivity> sensitivity_by_steps(const Kernel& kernel, const Format& format,
                                                OutputEvaluator& evaluator, std::size_t output,
                                                std::span<const Real> inputs) {
  const int bits = format.precision + bits_wanted;
  const std::optional<OutputSample> centre = evaluator.at(inputs, output, bits);
  if (!centre) {
    return std::nullopt;
  }
  const std::vector<Format> formats = column_formats(kernel.inputs, format);
  Sensitivity found{centre->exact, std::vector<Real>(inputs.size())};
  Interval doubt;
  for (const std::size_t column : measured_inputs(kernel)) {
    const Real& x = inputs[column];
    if (x.is_zero()) {
      continue;
    }
    std::vector<Real> moved(inputs.begin(), inputs.end());
    const Interval inside = Interval(x) - Interval(x) * power_of_two(-formats[column].precision);
    moved[column] = round_to(inside.midpoint(), formats[column], MPFR_RNDZ);
    const std::optional<OutputSample> beside = evaluator.at(moved, output, bits);
    if (!beside || moved[column] == x) {
      return std::nullopt;
    }
    const Interval scale = abs(Interval(x) / Interval(difference(x, moved[column])));
    found.terms[column] = (scale * Interval(difference(centre->exact, beside->exact))).magnitude();
    doubt = doubt + scale * (Interval(centre->doubt) + Interval(beside->doubt));
  }
  const Interval size = sum_of(found.terms) + abs(Interval(found.value));
  return certainly(100 * doubt <= size) ? std::optional(found) : std::nullopt;
}

} // namespace ulpgauge::explain
