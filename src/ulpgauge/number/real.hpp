#pragma once

#include <array>
#include <compare>

#include <mpfr.h>

#include "ulpgauge/number/format.hpp"

namespace ulpgauge {

/// An MPFR number that owns its precision: a copy is always exact. It has no arithmetic of its
/// own, since every operation must say how it rounds; see SoftFloat and Interval.
///
/// Up to 256 bits live inside the object, so the reference seldom allocates.
/// Pass `get()` to any MPFR function that leaves the precision alone: never to mpfr_set_prec,
/// mpfr_prec_round, mpfr_swap or mpfr_clear.
class Real {
public:
  /// Zero.
  Real() : Real(Bits{53}) {}
  Real(double value) : Real() { mpfr_set_d(get(), value, MPFR_RNDN); } // NOLINT(*-explicit-*)
  Real(const Real& other);
  Real(Real&& other) noexcept;
  Real& operator=(const Real& other);
  Real& operator=(Real&& other) noexcept;
  ~Real() { release(); }

  /// A zero of the given precision, to receive a result.
  static Real with_precision(mpfr_prec_t bits) { return Real(Bits{bits}); }
  static Real power_of_two(long exponent);

  [[nodiscard]] mpfr_ptr get() { return &value_; }
  [[nodiscard]] mpfr_srcptr get() const { return &value_; }
  [[nodiscard]] mpfr_prec_t precision() const { return mpfr_get_prec(get()); }

  [[nodiscard]] bool is_nan() const { return mpfr_nan_p(get()) != 0; }
  [[nodiscard]] bool is_zero() const { return mpfr_zero_p(get()) != 0; }
  [[nodiscard]] bool is_finite() const { return mpfr_number_p(get()) != 0; }
  /// -1, 0 or 1; 0 for NaN.
  [[nodiscard]] int sign() const { return is_nan() || is_zero() ? 0 : MPFR_SIGN(get()); }
  /// The e with 2^e <= |x| < 2^(e+1), for a finite x that is not zero.
  [[nodiscard]] long binade() const { return mpfr_get_exp(get()) - 1; }
  [[nodiscard]] double to_double(mpfr_rnd_t direction = MPFR_RNDN) const {
    return mpfr_get_d(get(), direction);
  }

  /// Exact.
  friend Real operator-(Real x);
  /// Exact.
  friend Real abs(Real x);
  friend bool operator==(const Real& a, const Real& b) {
    return mpfr_equal_p(a.get(), b.get()) != 0;
  }
  friend std::partial_ordering operator<=>(const Real& a, const Real& b);

private:
  struct Bits {
    mpfr_prec_t count;
  };
  explicit Real(Bits bits) { reserve(bits.count); }

  void reserve(mpfr_prec_t bits);
  void release();
  void take(Real& other);
  [[nodiscard]] bool is_inline() const { return value_._mpfr_d == limbs_.data(); }

  __mpfr_struct value_{};
  std::array<mp_limb_t, 256 / GMP_NUMB_BITS> limbs_{};
};

/// Finishes a rounding to `format`: `x` has the format's precision, and came from an MPFR call
/// that rounded in `direction` and returned `ternary`. Applies overflow and gradual underflow.
void fit_range(Real& x, int ternary, const Format& format, mpfr_rnd_t direction = MPFR_RNDN);

Real round_to(const Real& x, const Format& format, mpfr_rnd_t direction = MPFR_RNDN);

/// The format's largest finite number.
Real largest_finite(const Format& format);

} // namespace ulpgauge
