// The MPFR tier: the error of one sample, in intervals of rising precision. It has the last word.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "ulpgauge/measure/program.hpp"
#include "ulpgauge/reference/interval_machine.hpp"
#include "ulpgauge/reference/ladder.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge {

enum class SampleStatus : std::uint8_t {
  counted,
  /// There is no exact value, or the base is not finite.
  excluded,
  /// The precision reached cannot place the error on either side of the limit.
  unresolved,
};

struct NegativeBase : InputError {
  explicit NegativeBase(const std::string& text)
      : InputError("the base " + quote(text) + " is negative for some inputs"), base(text) {}
  std::string base;
};

struct SampleError {
  SampleStatus status = SampleStatus::unresolved;
  /// lo <= error <= hi, unless the sample is excluded.
  double lo = 0;
  double hi = 0;
  /// Whether the error is certainly above the limit.
  bool exceeds = false;
  /// The criterion's term with the largest lower bound; the first such.
  std::size_t term = 0;
};

/// For one thread. The kernel and the criteria must outlive it.
class ErrorEvaluator {
public:
  ErrorEvaluator(const Kernel& kernel, const Format& format, std::span<const Criterion> criteria);
  ErrorEvaluator(const ErrorEvaluator&) = delete;
  ErrorEvaluator& operator=(const ErrorEvaluator&) = delete;

  /// Runs the subject on a sample. The reference is not touched until it is asked for.
  void load(std::span<const Real> inputs);
  [[nodiscard]] std::vector<Real> computed() const;

  /// Goes to the next rung: the first, after `load`. False if the top has been reached already.
  bool climb();
  /// On the current rung. Throws NegativeBase.
  [[nodiscard]] SampleError error_of(std::size_t criterion) const;
  [[nodiscard]] std::vector<Interval> exact() const;
  /// The unit of one term, on the current rung.
  [[nodiscard]] const Interval& unit(std::size_t criterion, std::size_t term) const;

  /// Loads the sample and climbs until the enclosure is tight, or to the top. Whatever is printed
  /// comes from here, and so is the same for every tier.
  SampleError confirm(std::span<const Real> inputs, std::size_t criterion);

private:
  const Kernel* kernel_;
  Format format_;
  std::span<const Criterion> criteria_;
  Program program_;
  IntervalMachine machine_;
  Ladder ladder_;
  std::size_t input_count_;
  std::vector<Real> arguments_;
};

} // namespace ulpgauge
