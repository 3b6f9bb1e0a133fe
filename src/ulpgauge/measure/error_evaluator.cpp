#include "ulpgauge/measure/error_evaluator.hpp"

#include <algorithm>

#include "ulpgauge/measure/error_measure.hpp"
#include "ulpgauge/measure/grid.hpp"
#include "ulpgauge/support/map_vector.hpp"

namespace ulpgauge {
namespace {

/// Whether the error is known to be on one side of the limit. Without a limit, any bound will do.
bool is_decided(const SampleError& error, const std::optional<double>& limit) {
  return limit ? error.exceeds || error.hi <= *limit : error.lo > 0 || error.hi < infinity;
}

bool is_tight(const SampleError& error) {
  return error.hi <= grid_floor || error.lo >= error.hi * (1 - 0x1p-48);
}

} // namespace

ErrorEvaluator::ErrorEvaluator(const Kernel& kernel, const Format& format,
                               std::span<const Criterion> criteria)
    : kernel_(&kernel), format_(format), criteria_(criteria),
      program_(link_program(kernel, criteria)), machine_(program_.tape, format),
      ladder_(ladder_for(format)), input_count_(columns_of(kernel.inputs).size()) {
  ladder_.top = kernel.reference.top_precision(format, ladder_.top);
}

void ErrorEvaluator::load(std::span<const Real> inputs) {
  ladder_.bits = 0;
  arguments_.assign(inputs.begin(), inputs.end());
  const std::vector<Real> outputs = kernel_->subject.linked_inputs(inputs, format_);
  arguments_.insert(arguments_.end(), outputs.begin(), outputs.end());
  machine_.load(arguments_);
}

std::vector<Real> ErrorEvaluator::computed() const {
  return map_vector(program_.computed, [&](Node node) { return machine_.point(node); });
}

bool ErrorEvaluator::climb() {
  if (!ladder_.climb()) {
    return false;
  }
  const PrecisionScope rung(ladder_.bits);
  machine_.enclose(
      kernel_->reference.linked_inputs(std::span(arguments_).first(input_count_), format_));
  return true;
}

SampleError ErrorEvaluator::error_of(std::size_t criterion) const {
  const Program::Test& test = program_.tests[criterion];
  const CriterionText& text = criteria_[criterion].text;
  Existence existence = Existence::certain;
  for (const Node node : test.required) {
    existence = std::max(existence, machine_.enclosure(node).existence());
  }

  SampleError error;
  const Interval* negative_unit = nullptr;
  for (std::size_t t = 0; t < test.terms.size(); ++t) {
    const Program::Term& term = test.terms[t];
    const Interval& unit = machine_.enclosure(term.unit);
    existence = std::max(existence, unit.existence());
    if (unit.upper().sign() < 0) {
      negative_unit = &unit;
    } else if (unit.lower().sign() < 0) {
      existence = std::max(existence, Existence::uncertain);
    }

    DoubleInterval ratio{infinity, infinity};
    if (std::all_of(term.watched.begin(), term.watched.end(),
                    [&](Node node) { return machine_.point(node).is_finite(); })) {
      const Interval& deviation = machine_.enclosure(term.deviation);
      existence = std::max(existence, deviation.existence());
      ratio = error_in_units(deviation, unit);
    }
    error.term = ratio.lo > error.lo ? t : error.term;
    error.lo = std::max(error.lo, ratio.lo);
    error.hi = std::max(error.hi, ratio.hi);
  }

  if (existence == Existence::none) {
    return {SampleStatus::excluded};
  }
  if (negative_unit != nullptr && negative_unit->existence() == Existence::certain) {
    throw NegativeBase(text.base);
  }
  if (existence == Existence::uncertain) {
    return {SampleStatus::unresolved, 0, infinity};
  }
  error.exceeds = text.limit && error.lo > *text.limit;
  error.status = is_decided(error, text.limit) ? SampleStatus::counted : SampleStatus::unresolved;
  return error;
}

std::vector<Interval> ErrorEvaluator::exact() const {
  return map_vector(program_.exact, [&](Node node) { return machine_.enclosure(node); });
}

const Interval& ErrorEvaluator::unit(std::size_t criterion, std::size_t term) const {
  return machine_.enclosure(program_.tests[criterion].terms[term].unit);
}

SampleError ErrorEvaluator::confirm(std::span<const Real> inputs, std::size_t criterion) {
  load(inputs);
  SampleError error;
  while (climb()) {
    error = error_of(criterion);
    if (error.status == SampleStatus::excluded ||
        (error.status == SampleStatus::counted && is_tight(error))) {
      break;
    }
  }
  return error;
}

} // namespace ulpgauge
