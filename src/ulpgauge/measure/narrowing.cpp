// Narrows a box by shaving: a slice at one face is cut off if the precondition, evaluated in
// intervals on the whole slice, certainly fails. That needs no inverse of any operation, so it sees
// through `or`, `not` and every row of the table, and is as sound as BoxMachine.
#include <algorithm>
#include <utility>

#include "ulpgauge/measure/precondition.hpp"
#include "ulpgauge/model/column_formats.hpp"
#include "ulpgauge/reference/box_machine.hpp"

namespace ulpgauge {
namespace {

/// In the units of reference/progress.hpp; about a second.
constexpr std::uint64_t budget = 4'000'000;
/// A cut in one range can allow another, and some chains of cuts never end: x < y < x.
constexpr int most_passes = 32;
/// Enough to find the last number of binary128.
constexpr int most_bisections = 160;

Interval between(const Real& a, const Real& b) { return {std::min(a, b), std::max(a, b)}; }

/// The number of `format` next to x, on the side of `target`.
Real next_toward(const Real& x, const Real& target, const Format& format) {
  const Interval step(Real::power_of_two(format.emin - format.precision));
  const Real next = x < target ? round_to((Interval(x) + step).upper(), format, MPFR_RNDU)
                               : round_to((Interval(x) - step).lower(), format, MPFR_RNDD);
  return next.is_zero() ? Real() : next;
}

class Shaver {
public:
  Shaver(const Tape& condition, const Format& format, std::vector<Interval> box)
      : machine_(condition, format), box_(std::move(box)) {}

  [[nodiscard]] const Interval& range(std::size_t column) const { return box_[column]; }

  Truth truth() {
    machine_.run(box_);
    return machine_.output(0) > 0;
  }

  /// Moves one end of a range inward, and says whether it could. The other end stays in the range.
  bool shave(std::size_t column, bool is_upper, const Format& format) {
    const Interval whole = box_[column];
    const Real& other = is_upper ? whole.lower() : whole.upper();
    // The precondition fails from the face up to `end`, and was not shown to fail up to `far`.
    Real end = is_upper ? whole.upper() : whole.lower();
    Real far = other;
    if (end == far || !fails_on(column, Interval(end))) {
      return false;
    }
    for (int step = 0; step < most_bisections; ++step) {
      const Interval open = between(end, far);
      const Real middle = split_point(open.lower(), open.upper(), format);
      if (middle == end || middle == far) {
        break;
      }
      (fails_on(column, between(end, middle)) ? end : far) = middle;
    }
    box_[column] = between(next_toward(end, other, format), other);
    return true;
  }

private:
  bool fails_on(std::size_t column, Interval slice) {
    if (machine_.work() >= budget) {
      return false;
    }
    std::swap(box_[column], slice);
    const bool fails = certainly_fails(truth());
    std::swap(box_[column], slice);
    return fails;
  }

  BoxMachine machine_;
  std::vector<Interval> box_;
};

} // namespace

AllowedBox narrowed(const Signature& kernel, const Format& format, AllowedBox box) {
  const auto is_empty = [](const AllowedRange& range) { return range.lo > range.hi; };
  if (box.is_whole || box.ranges.empty() || std::ranges::any_of(box.ranges, is_empty)) {
    return box;
  }
  const PrecisionScope precision(2 * widest_format(kernel.inputs, format).precision + 64);
  const std::vector<Format> formats = column_formats(kernel.inputs, format);
  std::vector<Interval> finite;
  for (std::size_t k = 0; k < formats.size(); ++k) {
    const Real largest = largest_finite(formats[k]);
    finite.emplace_back(std::clamp(box.ranges[k].lo, -largest, largest),
                        std::clamp(box.ranges[k].hi, -largest, largest));
  }
  Shaver shaver(*kernel.precondition, format, finite);
  bool has_cut = true;
  for (int pass = 0; pass < most_passes && std::exchange(has_cut, false); ++pass) {
    for (std::size_t k = 0; k < formats.size(); ++k) {
      if (shaver.shave(k, false, formats[k])) {
        box.ranges[k].lo = shaver.range(k).lower();
        has_cut = true;
      }
      if (shaver.shave(k, true, formats[k])) {
        box.ranges[k].hi = shaver.range(k).upper();
        has_cut = true;
      }
    }
  }
  const Truth truth = shaver.truth();
  box.is_whole = certainly(truth);
  if (certainly_fails(truth)) {
    box.ranges[0] = {infinity, -infinity};
  }
  return box;
}

} // namespace ulpgauge
