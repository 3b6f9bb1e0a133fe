#include "ulpgauge/reference/vector/software_steps.hpp"

#include <bit>
#include <cmath>
#include <cstring>
#include <optional>

#include "ulpgauge/reference/vector/elementary.hpp"
#include "ulpgauge/reference/vector/format_rounding.hpp"
#include "ulpgauge/tape/flushing.hpp"
#include "ulpgauge/tape/operations.hpp"
#include "ulpgauge/tape/rounded_machine.hpp"

namespace ulpgauge::lanes {
namespace {

using Operands = std::array<const double*, 3>;

/// -0 gives a void, like an infinity or a NaN: a real number cannot stand for it in atan2.
BallBlock points_of(const double* plane) {
  BallBlock points;
  std::memcpy(points.high.data(), plane, sizeof(Lanes));
  std::memset(points.low.data(), 0, sizeof(Lanes));
  std::memset(points.radius.data(), 0, sizeof(Lanes));
  for (std::size_t lane = 0; lane < block_lanes; ++lane) {
    const double x = plane[lane];
    if (!std::isfinite(x) ||
        std::bit_cast<std::uint64_t>(x) == std::bit_cast<std::uint64_t>(-0.0)) {
      points.set(lane, void_ball);
    }
  }
  return points;
}

/// As `enclose_in_software`, but void wherever vector code has no answer.
void enclose_in_lanes(Op op, const BallBlock& a, const BallBlock& b, std::span<BallBlock> results) {
  if (results.size() == 2) {
    const std::array<BallBlock, 2> both = sine_and_cosine(a);
    results[0] = both[op == Op::sin ? 0 : 1];
    results[1] = both[op == Op::sin ? 1 : 0];
  } else if (const BallFunction function = ball_function(op)) {
    results[0] = function(a, b);
  } else {
    results[0] = lane_by_lane([](std::size_t) { return void_ball; });
  }
}

/// Fills in the `open` lanes. They often repeat one special case, such as the sine of zero.
void round_by_mpfr(const Instruction& instruction, const Format& subject, const Operands& operands,
                   std::uint64_t open, double* results) {
  std::optional<std::array<std::uint64_t, 3>> last;
  double result = 0;
  for (; open != 0; open &= open - 1) {
    const auto lane = static_cast<std::size_t>(std::countr_zero(open));
    const std::array x{operands[0][lane], operands[1][lane], operands[2][lane]};
    if (const auto bits = std::bit_cast<std::array<std::uint64_t, 3>>(x); bits != last) {
      last = bits;
      result = apply_rounded(instruction, subject, x[0], x[1], x[2]).to_double();
    }
    results[lane] = result;
  }
}

/// Whether an operand is void, or has its midpoint outside the domain, as in an arm that `select`
/// does not take. MPFR would give a void too.
bool has_no_value(Op op, const std::array<ScalarBall, 3>& operands) {
  for (std::size_t k = 0; k < arity(op); ++k) {
    const Variation& domain = operation_of(op).variations[k];
    const ScalarBall& x = operands[k];
    if (std::isnan(x.radius) || x.high < domain.lo || x.high > domain.hi) {
      return true;
    }
  }
  return false;
}

} // namespace

void run_in_software(const RoundedStep& step, const Format& subject, double* const* planes,
                     std::size_t size) {
  const Op op = step.instruction.op;
  const Format format = arithmetic_of(step.instruction.rounding, subject);
  const Operands operands{planes[step.operands[0]], planes[step.operands[1]],
                          planes[step.operands[2]]};
  const std::uint64_t in_use =
      size < block_lanes ? (std::uint64_t{1} << size) - 1 : ~std::uint64_t{0};
  if (step.method == RoundedStep::Method::from_double) {
    const double* const in_doubles = planes[step.operands.back()];
    double* const results = planes[step.result];
    const std::uint64_t open = op == Op::fma && format.precision <= most_bits_via_double
                                   ? round_fused(format, operands, in_doubles, results)
                                   : round_results(format, in_doubles, results);
    round_by_mpfr(step.instruction, subject, operands, open & in_use, results);
    return;
  }

  std::array<BallBlock, 2> balls;
  const std::size_t count = step.partner != zeros ? 2 : 1;
  const BallBlock a = points_of(operands[0]);
  enclose_in_lanes(op, a, arity(op) == 1 ? a : points_of(operands[1]),
                   std::span(balls).first(count));
  // A wide number is rounded as a double is.
  const Format held = rounds_in_lanes(format) ? format : Format::binary64();
  for (std::size_t k = 0; k < count; ++k) {
    double* const results = planes[k == 0 ? step.result : step.partner];
    const std::uint64_t open = round_balls(held, balls[k], results);
    round_by_mpfr({k == 0 ? op : *partner_of(op), step.instruction.rounding}, subject, operands,
                  open & in_use, results);
  }
}

void enclose_in_software(Op op, const Format& subject, const std::array<BallBlock, 3>& operands,
                         std::size_t size, std::span<BallBlock> results) {
  enclose_in_lanes(op, operands[0], operands[1], results);
  for (std::size_t r = 0; r < results.size(); ++r) {
    const Op own = r == 0 ? op : *partner_of(op);
    for (std::size_t lane = 0; lane < size; ++lane) {
      if (std::isnan(results[r].radius[lane])) {
        std::array<ScalarBall, 3> x;
        for (std::size_t k = 0; k < arity(op); ++k) {
          x[k] = operands[k].at(lane);
        }
        results[r].set(lane, has_no_value(own, x) ? void_ball : ball_by_mpfr(own, subject, x));
      }
    }
  }
}

} // namespace ulpgauge::lanes
