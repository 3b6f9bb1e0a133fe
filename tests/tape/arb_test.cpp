// The table's enclosures against Arb, whose elementary functions share no code with MPFR's.
#include <cmath>
#include <map>
#include <random>

#include "support/harness.hpp"
#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/reference/interval_machine.hpp"
#include "ulpgauge/tape/operations.hpp"

// After mpfr.h, so that it declares its conversions.
#include <arb_hypgeom.h>

using namespace ulpgauge;

namespace {

class Arb {
public:
  explicit Arb(double x = 0) {
    arb_init(&ball_);
    arb_set_d(&ball_, x);
  }
  ~Arb() { arb_clear(&ball_); }
  Arb(const Arb&) = delete;
  Arb& operator=(const Arb&) = delete;

  operator arb_ptr() { return &ball_; } // NOLINT(*-explicit-*)

private:
  arb_struct ball_{};
};

using Unary = void (*)(arb_ptr, arb_srcptr, slong);
using Binary = void (*)(arb_ptr, arb_srcptr, arb_srcptr, slong);

void toward_zero(arb_ptr r, arb_srcptr a, slong bits) {
  (arb_is_negative(a) != 0 ? arb_ceil : arb_floor)(r, a, bits);
}

void half_away(arb_ptr r, arb_srcptr a, slong bits) {
  arb_add(r, a, Arb(arb_is_negative(a) != 0 ? -0.5 : 0.5), bits);
  toward_zero(r, r, bits);
}

void half_to_even(arb_ptr r, arb_srcptr a, slong bits) {
  Arb shifted;
  arb_add(shifted, a, Arb(0.5), bits);
  arb_floor(r, shifted, bits);
  const bool is_odd_tie = arb_is_int(shifted) != 0 && arb_is_int_2exp_si(r, 1) == 0;
  arb_sub_ui(r, r, is_odd_tie ? 1 : 0, bits);
}

template <Unary Whole> void reduced(arb_ptr r, arb_srcptr a, arb_srcptr b, slong bits) {
  Arb n;
  arb_div(n, a, b, bits);
  Whole(n, n, bits);
  arb_set(r, a);
  arb_submul(r, n, b, bits);
}

const std::map<std::string_view, Unary> unary{
    {"abs", [](arb_ptr r, arb_srcptr a, slong) { arb_abs(r, a); }},
    {"sqrt", arb_sqrt},
    {"sin", arb_sin},
    {"cos", arb_cos},
    {"tan", arb_tan},
    {"asin", arb_asin},
    {"acos", arb_acos},
    {"atan", arb_atan},
    {"exp", arb_exp},
    {"expm1", arb_expm1},
    {"exp2", [](arb_ptr r, arb_srcptr a, slong bits) { arb_pow(r, Arb(2), a, bits); }},
    {"log", arb_log},
    {"log1p", arb_log1p},
    {"log2", [](arb_ptr r, arb_srcptr a, slong bits) { arb_log_base_ui(r, a, 2, bits); }},
    {"log10", [](arb_ptr r, arb_srcptr a, slong bits) { arb_log_base_ui(r, a, 10, bits); }},
    {"cbrt",
     [](arb_ptr r, arb_srcptr a, slong bits) {
       arb_abs(r, a);
       arb_root_ui(r, r, 3, bits);
       arb_mul_si(r, r, arb_is_negative(a) != 0 ? -1 : 1, bits);
     }},
    {"sinh", arb_sinh},
    {"cosh", arb_cosh},
    {"tanh", arb_tanh},
    {"asinh", arb_asinh},
    {"acosh", arb_acosh},
    {"atanh", arb_atanh},
    {"erf", arb_hypgeom_erf},
    {"erfc", arb_hypgeom_erfc},
    {"floor", arb_floor},
    {"ceil", arb_ceil},
    {"trunc", toward_zero},
    {"round", half_away},
    {"nearbyint", half_to_even},
    {"tgamma", arb_gamma},
    {"lgamma", [](arb_ptr r, arb_srcptr a, slong bits) {
       arb_gamma(r, a, bits);
       arb_abs(r, r);
       arb_log(r, r, bits);
     }}};

const std::map<std::string_view, Binary> binary{
    {"atan2", arb_atan2},
    {"pow", arb_pow},
    {"hypot", arb_hypot},
    {"fmod", reduced<toward_zero>},
    {"remainder", reduced<half_to_even>},
    {"copysign",
     [](arb_ptr r, arb_srcptr a, arb_srcptr b, slong bits) {
       arb_abs(r, a);
       arb_mul_si(r, r, arb_is_negative(b) != 0 ? -1 : 1, bits);
     }},
    {"fdim",
     [](arb_ptr r, arb_srcptr a, arb_srcptr b, slong bits) {
       arb_sub(r, a, b, bits);
       arb_max(r, r, Arb(0), bits);
     }},
    {"ldexp", [](arb_ptr r, arb_srcptr a, arb_srcptr b, slong bits) {
       toward_zero(r, b, bits);
       arb_pow(r, Arb(2), r, bits);
       arb_mul(r, r, a, bits);
     }}};

/// To several hundred bits more than the thread's precision; undefined where Arb has no value.
Interval by_arb(const Operation& row, double a, double b) {
  const slong bits = PrecisionScope::current() + 400;
  Arb value;
  if (row.arity == 1) {
    unary.at(row.name)(value, Arb(a), bits);
  } else {
    binary.at(row.name)(value, Arb(a), Arb(b), bits);
  }
  // Arb gives atan2 the value 0 at the origin.
  if (arb_is_finite(value) == 0 || (row.id == Op::atan2 && a == 0 && b == 0)) {
    return Interval::undefined();
  }
  Real lower = Real::with_precision(bits);
  Real upper = lower;
  arb_get_interval_mpfr(lower.get(), upper.get(), value);
  return {lower, upper};
}

/// Mostly of moderate size, and often a multiple of a half.
double draw(std::mt19937_64& random) {
  const int scale = random() % 4 == 0 ? static_cast<int>(random() % 60) - 48 : 2;
  const double x = std::ldexp(static_cast<double>(static_cast<std::int64_t>(random())), scale - 63);
  return random() % 3 == 0 ? std::round(2 * x) / 2 + 0.0 : x;
}

/// Arb's ball is so much narrower than a unit in our last place that to meet it is to contain it.
bool meets(const Interval& ours, const Interval& truth) {
  return truth.is_bounded() ? ours.lower() <= truth.upper() && truth.lower() <= ours.upper()
                            : ours.existence() != Existence::certain;
}

template <class Check> void for_each_function(Check check) {
  for (const Operation& row : all_operations()) {
    std::mt19937_64 random(static_cast<std::uint64_t>(row.id));
    for (int trial = 0; trial < 400 && !row.libm.empty() && row.arity <= 2; ++trial) {
      const PrecisionScope precision(2 + static_cast<int>(random() % 300));
      BOOST_TEST_INFO_SCOPE(row.name << ", trial " << trial);
      check(row, random);
    }
  }
}

} // namespace

BOOST_AUTO_TEST_SUITE(arb)

BOOST_AUTO_TEST_CASE(a_point_has_arbs_value_to_the_last_bit) {
  for_each_function([](const Operation& row, std::mt19937_64& random) {
    const double a = draw(random);
    const double b = draw(random);
    const Interval ours = apply_exact(row.id, Format::binary64(), a, b, 0);
    const Interval truth = by_arb(row, a, b);
    BOOST_TEST_INFO_SCOPE(to_hex(a) << ", " << to_hex(b));
    BOOST_TEST((ours.existence() == truth.existence() && meets(ours, truth)));
    const Interval last_place =
        abs(ours) * Interval(Real::power_of_two(1 - PrecisionScope::current()));
    BOOST_TEST(!(ours.width() > last_place.upper()));
  });
}

BOOST_AUTO_TEST_CASE(a_box_contains_arbs_values) {
  for_each_function([](const Operation& row, std::mt19937_64& random) {
    std::array a{draw(random), draw(random), draw(random)};
    std::array b{draw(random), draw(random), draw(random)};
    std::ranges::sort(a);
    std::ranges::sort(b);
    const Interval ours = apply_exact(row.id, Format::binary64(), {a[0], a[2]}, {b[0], b[2]}, 0);
    for (const double x : a) {
      for (const double y : std::span(b).first(row.arity == 2 ? 3 : 1)) {
        BOOST_TEST(meets(ours, by_arb(row, x, y)), to_hex(x) << ", " << to_hex(y));
      }
    }
  });
}

BOOST_AUTO_TEST_SUITE_END()
