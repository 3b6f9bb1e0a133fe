// The MPFR tier: the error of one sample, in intervals of rising precision. It has the last word.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "ulpgauge/measure/program.hpp"
#include "ulpgauge/reference/progress.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge {

enum class SampleStatus : std::uint8_t {
  counted,
  /// There is no exact value, or the base is not finite.
  excluded,
  /// The precision reached cannot place the error on either side of the limit, or a loop needs more
  /// steps than were unrolled.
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
  /// NaN if the subject's loops did not end.
  [[nodiscard]] std::vector<Real> computed() const;
  /// Whether the sample fails Signature::termination: in the subject after `load`, and in the
  /// meaning on the rungs so far. It then has no higher rung.
  [[nodiscard]] bool is_past_loop_limit() const { return is_past_loop_limit_; }

  /// Goes to the next rung: the first, after `load`. False at the top, and where no higher rung is
  /// likely to help (reference/progress.hpp). The third rung and those above it use rationals.
  bool climb(int spare_bits = 0);
  /// On the current rung. Throws NegativeBase.
  [[nodiscard]] SampleError error_of(std::size_t criterion) const;
  [[nodiscard]] std::vector<Interval> exact() const;
  /// The unit of one term, on the current rung.
  [[nodiscard]] const Interval& unit(std::size_t criterion, std::size_t term) const;

  /// Loads the sample and climbs until the enclosure is tight, or to the top. Whatever is printed
  /// comes from here, and so is the same for every tier.
  SampleError confirm(std::span<const Real> inputs, std::size_t criterion);

  /// Spent on all samples so far, in the units of reference/progress.hpp.
  [[nodiscard]] std::uint64_t work() const;

private:
  [[nodiscard]] bool fails_termination(bool in_meaning) const;
  [[nodiscard]] std::span<const Real> inputs() const { return {arguments_.data(), input_count_}; }
  [[nodiscard]] DoubleInterval error_in(const Program::Term& term) const;

  const Kernel* kernel_;
  Format format_;
  std::span<const Criterion> criteria_;
  Program program_;
  IntervalMachine machine_;
  Ladder ladder_;
  ProgressTest progress_;
  std::size_t input_count_;
  std::vector<Real> arguments_;
  bool is_past_loop_limit_ = false;
  bool is_given_up_ = false;
  /// How many samples have been loaded, and how many have reached each precision.
  std::uint64_t loaded_ = 0;
  std::map<int, std::uint64_t> climbed_;
};

} // namespace ulpgauge
