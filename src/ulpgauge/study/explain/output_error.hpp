// The error of one output, which is what an explanation is about.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "ulpgauge/measure/error_evaluator.hpp"

namespace ulpgauge::explain {

/// |a / b| as a double. It is 0 if `a` is, and otherwise infinite if `a` is not finite or `b` is 0.
double ratio(const Real& a, const Real& b);
/// a - b, to 128 bits.
Real difference(const Real& a, const Real& b);
/// Whether it has a value, and a width of at most 2^-bits of its size.
bool is_known_to(const Interval& x, int bits);

/// The instructions of `tape` that one output reads.
Tape tape_of_output(const Kernel& kernel, const Tape& tape, std::size_t output);

/// Encloses the loaded sample at rising precisions, until `is_enough` or the top. Gives the last.
int enclose_until(IntervalMachine& machine, const Format& format, std::span<const Interval> inputs,
                  const std::function<bool()>& is_enough);

struct OutputSample {
  Real computed;
  /// 0 if it may be.
  Real exact;
  /// How far the truth may be from `exact`.
  Real doubt;
  /// What the criterion counts this output's error in.
  Real unit;

  [[nodiscard]] Real error() const { return difference(computed, exact); }
};

/// For one thread. The kernel must outlive it.
class OutputEvaluator {
public:
  /// An error expression is not about one output, so in its place it counts ulps of the output.
  OutputEvaluator(const Kernel& kernel, const Format& format, const Criterion& criterion);

  /// Nothing if the sample is excluded or unresolved, or has a negative base.
  std::optional<OutputSample> at(std::span<const Real> inputs, std::size_t output);
  /// The same, with the exact value to `bits` bits if the ladder reaches that.
  std::optional<OutputSample> at(std::span<const Real> inputs, std::size_t output, int bits);
  /// The output column with the largest error: absolute for an error expression, and otherwise as
  /// the criterion counts it. Nothing where `at` gives nothing.
  std::optional<std::size_t> worst_output(std::span<const Real> inputs);

private:
  [[nodiscard]] OutputSample loaded(std::size_t output) const;
  std::optional<std::size_t> worst_term(std::span<const Real> inputs);

  const Kernel* kernel_;
  bool has_error_expression_;
  Criterion criterion_;
  ErrorEvaluator evaluator_;
  /// The sample that is loaded, and its worst term if it counts.
  std::vector<Real> inputs_;
  std::optional<std::size_t> term_;
};

} // namespace ulpgauge::explain
