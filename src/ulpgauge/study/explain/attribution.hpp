// Divides the error of a run among its roundings.
//
// Each node has a computed value and a real one, which it would have if nothing rounded. Its error
// is its own rounding, plus each operand's error times the operation's *secant* between the two
// values. So the reverse pass over the secants gives parts that add up to the whole error, with no
// term of second order left out: also where a slope is infinite, all digits are lost, or a branch
// flips. It runs in MPFR, where nothing overflows.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "ulpgauge/study/explain/real_values.hpp"

namespace ulpgauge::explain {

struct Attribution {
  struct Part {
    Node node = 0;
    double share = 0;
    /// Of a rounding: whether it has the sign of the whole error.
    bool adds = true;
    /// Of a cancellation.
    std::optional<double> bits;
  };
  struct Event {
    /// Of causes.hpp.
    const char* cause = nullptr;
    Node node = 0;
  };

  /// Each with the largest first. The shares of the roundings, and `method_share`, add up to 1.
  std::vector<Part> roundings;
  std::vector<Part> cancellations;
  double method_share = 0;
  /// A flip, an overflow, an underflow or a missing value, if it makes most of the error.
  std::optional<Event> event;
};

/// One output of a subject, at one input.
class Attributor {
public:
  /// `subject` has one output, whose meaning has the value `exact`.
  Attributor(const Tape& subject, const Format& format, std::vector<Real> inputs, Real exact);

  /// `tape` is the subject, or the same with other roundings. Cancellations and flips are looked
  /// for only `in_full`.
  [[nodiscard]] Attribution attribute(const Tape& tape, bool in_full) const;

  [[nodiscard]] const Format& format() const { return format_; }
  [[nodiscard]] const std::vector<Real>& inputs() const { return inputs_; }
  [[nodiscard]] const Real& exact() const { return exact_; }

private:
  Format format_;
  std::vector<Real> inputs_;
  Real exact_;
  RealValues real_;
};

} // namespace ulpgauge::explain
