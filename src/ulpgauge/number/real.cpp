#include "ulpgauge/number/real.hpp"

#include <algorithm>

namespace ulpgauge {
namespace {

std::size_t limb_count(mpfr_prec_t bits) {
  return static_cast<std::size_t>((bits + GMP_NUMB_BITS - 1) / GMP_NUMB_BITS);
}

} // namespace

Real::Real(const Real& other) : value_(other.value_), limbs_(other.limbs_) {
  value_._mpfr_d = limbs_.data();
  if (!other.is_inline()) {
    const std::size_t count = limb_count(precision());
    value_._mpfr_d = new mp_limb_t[count];
    std::copy_n(other.value_._mpfr_d, count, value_._mpfr_d);
  }
}

Real::Real(Real&& other) noexcept { take(other); }

Real& Real::operator=(const Real& other) {
  if (is_inline() && other.is_inline()) {
    value_ = other.value_;
    limbs_ = other.limbs_;
    value_._mpfr_d = limbs_.data();
  } else if (this != &other) {
    *this = Real(other);
  }
  return *this;
}

Real& Real::operator=(Real&& other) noexcept {
  if (this != &other) {
    release();
    take(other);
  }
  return *this;
}

void Real::reserve(mpfr_prec_t bits) {
  const std::size_t count = limb_count(bits);
  mp_limb_t* const storage = count <= limbs_.size() ? limbs_.data() : new mp_limb_t[count]();
  mpfr_custom_init_set(get(), MPFR_ZERO_KIND, 0, bits, storage);
}

void Real::release() {
  if (!is_inline()) {
    delete[] value_._mpfr_d;
  }
}

void Real::take(Real& other) {
  value_ = other.value_;
  if (other.is_inline()) {
    limbs_ = other.limbs_;
    value_._mpfr_d = limbs_.data();
  } else {
    other.reserve(MPFR_PREC_MIN);
  }
}

Real Real::power_of_two(long exponent) {
  Real result;
  mpfr_set_ui_2exp(result.get(), 1, exponent, MPFR_RNDN);
  return result;
}

Real operator-(Real x) {
  mpfr_neg(x.get(), x.get(), MPFR_RNDN);
  return x;
}

Real abs(Real x) {
  mpfr_abs(x.get(), x.get(), MPFR_RNDN);
  return x;
}

std::partial_ordering operator<=>(const Real& a, const Real& b) {
  if (a.is_nan() || b.is_nan()) {
    return std::partial_ordering::unordered;
  }
  return mpfr_cmp(a.get(), b.get()) <=> 0;
}

void fit_range(Real& x, int ternary, const Format& format, mpfr_rnd_t direction) {
  if (mpfr_regular_p(x.get()) == 0 || (x.binade() >= format.emin && x.binade() <= format.emax)) {
    return;
  }
  // MPFR keeps its exponent range for each thread. Its significands lie in [1/2, 1).
  const mpfr_exp_t outer_emin = mpfr_get_emin();
  const mpfr_exp_t outer_emax = mpfr_get_emax();
  mpfr_set_emin(format.emin - format.precision + 2);
  mpfr_set_emax(format.emax + 1);
  mpfr_subnormalize(x.get(), mpfr_check_range(x.get(), ternary, direction), direction);
  mpfr_set_emin(outer_emin);
  mpfr_set_emax(outer_emax);
}

Real round_to(const Real& x, const Format& format, mpfr_rnd_t direction) {
  Real result = Real::with_precision(format.precision);
  fit_range(result, mpfr_set(result.get(), x.get(), direction), format, direction);
  return result;
}

Real largest_finite(const Format& format) {
  return round_to(Real::power_of_two(format.emax + 1), format, MPFR_RNDZ);
}

} // namespace ulpgauge
