#include "ulpgauge/measure/assessor.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/core.h>

#include "ulpgauge/catalog/loop.hpp"
#include "ulpgauge/measure/grid.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// deviation / unit, where no error is 0 even on a zero unit, and any other is infinite there.
double ratio(const Real& deviation, const Real& unit, mpfr_rnd_t direction) {
  if (deviation.sign() <= 0) {
    return 0;
  }
  if (unit.sign() <= 0) {
    return infinity;
  }
  Real quotient;
  mpfr_div(quotient.get(), deviation.get(), unit.get(), direction);
  return quotient.to_double(direction);
}

bool is_placed(const Assessment& error, const std::optional<double>& limit) {
  return limit ? error.exceeds || error.hi <= *limit : error.lo > 0 || error.hi < infinity;
}

bool is_tight(const Assessment& error) {
  return error.hi <= grid_floor || error.lo >= error.hi * (1 - 0x1p-48);
}

} // namespace

Assessor::Assessor(const Kernel& kernel, const Format& format, std::span<const Criterion> criteria)
    : kernel_(&kernel), format_(format), criteria_(criteria),
      program_(link_program(kernel, criteria)), machine_(program_.tape, format),
      ladder_(ladder_for(format)), input_count_(columns_of(kernel.inputs).size()) {
  if (kernel.loop) {
    ladder_.top = kernel.loop->top_precision(format);
  }
}

void Assessor::load(std::span<const Real> inputs) {
  precision_ = 0;
  arguments_.assign(inputs.begin(), inputs.end());
  if (kernel_->loop) {
    const FormatScope subject(format_);
    const std::vector<Real> outputs = kernel_->loop->compute(inputs, format_);
    arguments_.insert(arguments_.end(), outputs.begin(), outputs.end());
  } else if (kernel_->compiled) {
    std::vector<double> numbers(input_count_ + program_.computed.size());
    std::transform(inputs.begin(), inputs.end(), numbers.begin(),
                   [](const Real& input) { return input.to_double(); });
    const auto outputs = std::span(numbers).subspan(input_count_);
    kernel_->compiled(std::span(numbers).first(input_count_), outputs);
    arguments_.insert(arguments_.end(), outputs.begin(), outputs.end());
  }
  machine_.load(arguments_);
}

std::vector<Real> Assessor::computed() const {
  std::vector<Real> outputs;
  outputs.reserve(program_.computed.size());
  for (const Node node : program_.computed) {
    outputs.push_back(machine_.point(node));
  }
  return outputs;
}

bool Assessor::climb() {
  if (precision_ != 0 && 2 * precision_ > ladder_.top) {
    return false;
  }
  precision_ = precision_ == 0 ? ladder_.first : 2 * precision_;
  const PrecisionScope rung(precision_);
  if (kernel_->loop) {
    const FormatScope subject(format_);
    machine_.enclose(kernel_->loop->enclose(std::span(arguments_).first(input_count_), format_));
  } else {
    machine_.enclose();
  }
  return true;
}

Assessment Assessor::assess(std::size_t criterion) const {
  const Program::Test& test = program_.tests[criterion];
  const CriterionText& text = criteria_[criterion].text;
  Existence existence = Existence::certain;
  for (const Node node : test.required) {
    existence = std::max(existence, machine_.enclosure(node).existence());
  }

  Assessment error;
  const Interval* negative_unit = nullptr;
  for (std::size_t t = 0; t < test.terms.size(); ++t) {
    const Program::Term& term = test.terms[t];
    const Interval& unit = machine_.enclosure(term.unit);
    existence = std::max(existence, unit.existence());
    if (unit.upper().sign() < 0) {
      negative_unit = &unit;
    } else if (unit.lower().sign() < 0) {
      existence = std::max(existence, Existence::doubtful);
    }

    double lo = infinity;
    double hi = infinity;
    if (std::all_of(term.watched.begin(), term.watched.end(),
                    [&](Node node) { return machine_.point(node).is_finite(); })) {
      const Interval& deviation = machine_.enclosure(term.deviation);
      existence = std::max(existence, deviation.existence());
      lo = ratio(deviation.lower(), unit.upper(), MPFR_RNDD);
      hi = ratio(deviation.upper(), unit.lower(), MPFR_RNDU);
    }
    error.term = lo > error.lo ? t : error.term;
    error.lo = std::max(error.lo, lo);
    error.hi = std::max(error.hi, hi);
  }

  if (existence == Existence::none) {
    return {Standing::excluded};
  }
  if (negative_unit != nullptr && negative_unit->existence() == Existence::certain) {
    throw InputError(fmt::format("the base {} is negative for some inputs", quote(text.base)));
  }
  if (existence == Existence::doubtful) {
    return {Standing::unresolved, 0, infinity};
  }
  error.exceeds = text.limit && error.lo > *text.limit;
  error.standing = is_placed(error, text.limit) ? Standing::counted : Standing::unresolved;
  return error;
}

std::vector<Interval> Assessor::exact() const {
  std::vector<Interval> outputs;
  outputs.reserve(program_.exact.size());
  for (const Node node : program_.exact) {
    outputs.push_back(machine_.enclosure(node));
  }
  return outputs;
}

const Interval& Assessor::unit(std::size_t criterion, std::size_t term) const {
  return machine_.enclosure(program_.tests[criterion].terms[term].unit);
}

Assessment Assessor::confirm(std::span<const Real> inputs, std::size_t criterion) {
  load(inputs);
  Assessment error;
  while (climb()) {
    error = assess(criterion);
    if (error.standing == Standing::excluded ||
        (error.standing == Standing::counted && is_tight(error))) {
      break;
    }
  }
  return error;
}

} // namespace ulpgauge
