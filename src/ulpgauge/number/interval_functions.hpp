// The interval extension of any function that MPFR has, from a description of where it is monotone.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <variant>

#include "ulpgauge/number/interval.hpp"

namespace ulpgauge {

/// One of MPFR's correctly rounded functions, of 0 to 3 operands, or none.
using MpfrFunction =
    std::variant<std::monostate, int (*)(mpfr_ptr, mpfr_rnd_t),
                 int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t),
                 int (*)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t),
                 int (*)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t)>;

/// Calls it on as many operands as it takes, and gives MPFR's ternary value.
int evaluate(const MpfrFunction& function, Real& result, const Real& a, const Real& b,
             const Real& c, mpfr_rnd_t direction);

/// Where a function is defined in one operand, and where it rises and falls while the others stay
/// fixed. Which of the two it does on a piece does not matter, and it may jump on the way.
struct Variation {
  enum Pieces : std::uint8_t {
    /// Then only points get a bounded enclosure.
    unknown,
    monotone,
    monotone_each_side_of_zero,
    /// Of one operand, with period 2 pi, defined everywhere but at its poles, and monotone between
    /// the `quarter_turns` that are marked.
    periodic,
  };
  enum Mark : std::uint8_t { none, maximum_of_one, minimum_of_minus_one, pole };

  Pieces pieces = unknown;
  /// The domain. With `is_open`, a finite end is not part of it.
  double lo = -std::numeric_limits<double>::infinity();
  double hi = std::numeric_limits<double>::infinity();
  bool is_open = false;
  /// What happens at 0, pi/2, pi and 3 pi/2.
  std::array<Mark, 4> quarter_turns{};

  static constexpr Variation wave(const std::array<Mark, 4>& marks) {
    return {.pieces = periodic, .quarter_turns = marks};
  }
};

constexpr auto sine_wave = Variation::wave(
    {Variation::none, Variation::maximum_of_one, Variation::none, Variation::minimum_of_minus_one});
constexpr auto cosine_wave = Variation::wave(
    {Variation::maximum_of_one, Variation::none, Variation::minimum_of_minus_one, Variation::none});

/// Contains the function's value at every point of the operands where it has one, and is the
/// tightest such interval at the thread's precision unless a pole or unknown pieces are in reach.
/// Operands that the function does not take are ignored.
Interval image(const MpfrFunction& function, const std::array<Variation, 3>& variations,
               const Interval& a, const Interval& b = {}, const Interval& c = {});

} // namespace ulpgauge
