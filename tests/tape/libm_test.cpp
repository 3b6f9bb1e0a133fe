// The rows that C has too, at special and extreme operands.
#include <cmath>
#include <map>

#include "support/harness.hpp"
#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/reference/interval_machine.hpp"
#include "ulpgauge/tape/operations.hpp"

using namespace ulpgauge;

namespace {

constexpr Format binary64 = Format::binary64();

const std::map<std::string_view, double (*)(double)> unary{{"fabs", std::fabs},
                                                           {"sqrt", std::sqrt},
                                                           {"sin", std::sin},
                                                           {"cos", std::cos},
                                                           {"tan", std::tan},
                                                           {"asin", std::asin},
                                                           {"acos", std::acos},
                                                           {"atan", std::atan},
                                                           {"exp", std::exp},
                                                           {"exp2", std::exp2},
                                                           {"expm1", std::expm1},
                                                           {"log", std::log},
                                                           {"log2", std::log2},
                                                           {"log10", std::log10},
                                                           {"log1p", std::log1p},
                                                           {"cbrt", std::cbrt},
                                                           {"sinh", std::sinh},
                                                           {"cosh", std::cosh},
                                                           {"tanh", std::tanh},
                                                           {"asinh", std::asinh},
                                                           {"acosh", std::acosh},
                                                           {"atanh", std::atanh},
                                                           {"erf", std::erf},
                                                           {"erfc", std::erfc},
                                                           {"floor", std::floor},
                                                           {"ceil", std::ceil},
                                                           {"trunc", std::trunc},
                                                           {"round", std::round},
                                                           {"nearbyint", std::nearbyint},
                                                           {"tgamma", std::tgamma},
                                                           {"lgamma", std::lgamma}};

const std::map<std::string_view, double (*)(double, double)> binary{
    {"atan2", std::atan2},
    {"pow", std::pow},
    {"hypot", std::hypot},
    {"fmod", std::fmod},
    {"remainder", std::remainder},
    {"fdim", std::fdim},
    {"copysign", [](double a, double b) { return std::copysign(a, std::isnan(b) ? 1 : b); }},
    {"ldexp", [](double a, double b) {
       return std::isnan(b) ? b : std::ldexp(a, static_cast<int>(std::clamp(b, -1e6, 1e6)));
     }}};

/// Calls `check` with each row of libm that has one or two operands, on all pairs of `values`.
template <class Value, class Check>
void on_all_pairs(const std::vector<Value>& values, Check check) {
  for (const Operation& row : all_operations()) {
    if (row.libm.empty() || row.arity > 2) {
      continue;
    }
    for (const Value& a : values) {
      for (const Value& b : std::span(values).first(row.arity == 2 ? values.size() : 1)) {
        check(row, a, b);
      }
    }
  }
}

/// Sorted, and reaching to the ends of MPFR's exponents.
std::vector<Real> extremes() {
  const Real largest = Real::power_of_two(mpfr_get_emax() - 1);
  const Real smallest = Real::power_of_two(mpfr_get_emin() - 1);
  return {-HUGE_VAL, -largest, -1e10 - 0.5, -1,    -smallest, 0,
          smallest,  1,        3,           1e300, largest,   HUGE_VAL};
}

} // namespace

BOOST_AUTO_TEST_SUITE(libm)

/// The C library's elementary functions are not correctly rounded, so an ordinary value of one only
/// has to be near. Zeros, infinities and NaN, and all values of the others, have to be the same.
BOOST_AUTO_TEST_CASE(a_subject_has_the_special_cases_of_annex_f) {
  std::vector<double> values;
  for (const double x :
       {0.0, 5e-324, 0x1p-1022, 0.49999999999999994, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 1075.0,
        0x1p52 + 1, 1e300, 0x1.fffffffffffffp1023, HUGE_VAL, std::nan("")}) {
    values.insert(values.end(), {x, -x});
  }
  on_all_pairs(values, [](const Operation& row, double a, double b) {
    const double theirs = row.arity == 1 ? unary.at(row.libm)(a) : binary.at(row.libm)(a, b);
    const double ours = apply_rounded({row.id, Rounding::subject}, binary64, a, b, 0).to_double();
    const bool is_same = std::isnan(theirs)
                             ? std::isnan(ours)
                             : ours == theirs && std::signbit(ours) == std::signbit(theirs);
    const bool is_near = row.accuracy == Operation::library && std::isnormal(theirs) &&
                         std::abs(ours / theirs - 1) < 1e-14;
    BOOST_TEST((is_same || is_near), row.name << '(' << a << ", " << b << ") = " << ours);
  });
}

/// Where a result overflows or underflows MPFR, the value to compare with is rounded toward the
/// inside of any enclosure, and an exact infinity is a pole.
BOOST_AUTO_TEST_CASE(extreme_and_unbounded_operands_are_enclosed) {
  const std::vector<Real> ends = extremes();
  std::vector<Interval> sides;
  for (std::size_t k = 0; k + 2 < ends.size(); ++k) {
    sides.insert(sides.end(), {{ends[k], ends[k + 2]}, Interval(ends[k + 1])});
  }
  sides.emplace_back(-HUGE_VAL, HUGE_VAL);
  const auto points_of = [&](const Interval& side) {
    std::vector<Real> points = ends;
    std::erase_if(points, [&](const Real& x) { return !x.is_finite() || !side.contains(x); });
    return points;
  };
  on_all_pairs(sides, [&](const Operation& row, const Interval& a, const Interval& b) {
    const Interval values = apply_exact(row.id, binary64, a, b, 0);
    BOOST_TEST_INFO_SCOPE(row.name << " from " << to_hex(a.lower()) << ", " << to_hex(b.lower()));
    BOOST_TEST(!(values.lower() == HUGE_VAL || values.upper() == -HUGE_VAL));
    for (const Real& x : points_of(a)) {
      if (row.variations[0].pieces == Variation::periodic && abs(x) > 1e300) {
        BOOST_TEST((values.contains(-1) && values.contains(1)));
        continue;
      }
      for (const Real& y : points_of(b)) {
        Real value = Real::with_precision(128);
        evaluate(row.mpfr, value, x, y, 0, MPFR_RNDZ);
        const bool is_origin = row.id == Op::atan2 && x.is_zero() && y.is_zero();
        BOOST_TEST((value.is_finite() && !is_origin ? values.contains(value)
                                                    : values.existence() != Existence::certain));
      }
    }
  });
}

BOOST_AUTO_TEST_CASE(a_value_past_mpfrs_exponents_exists_and_is_neither_zero_nor_infinite) {
  const auto at = [](Op op, double a, double b = 0) { return apply_exact(op, binary64, a, b, 0); };
  for (const Interval& large : {at(Op::exp, 1e300), at(Op::ldexp, 1, 1e300), at(Op::pow, -2, 1e300),
                                -at(Op::sinh, -1e300)}) {
    BOOST_TEST((large.existence() == Existence::certain && large.lower().is_finite() &&
                large.lower() > 1e300 && large.upper() == HUGE_VAL));
  }
  for (const Interval& small :
       {at(Op::erfc, 1e10), at(Op::exp, -1e300), -at(Op::ldexp, -1, -1e300)}) {
    BOOST_TEST(
        (small.is_bounded() && small.lower() == 0 && small.upper() > 0 && small.upper() < 5e-324));
  }
}

/// n and m are whole, so many samples lie exactly on a jump or a tie.
BOOST_AUTO_TEST_CASE(both_reference_tiers_give_the_same_results) {
  const testing::Scratch scratch;
  scratch.write("k.fpcore", R"((FPCore (x y) :pre (and (<= 1 x 9) (<= 1 y 4))
    (let ([n (round x)] [m (ceil y)])
      (+ (+ (+ (floor (* (/ n 10) (* 10 y))) (fmod (* n 0.375) m)) (+ (remainder n (* 2 m)) (pow (- y) m)))
         (+ (+ (copysign (exp y) (- n m)) (nearbyint (/ n 2))) (+ (tan x) (log1p x)))))))");
  scratch.write("e.toml", "kernel = 'k.fpcore'\nsamples = 1500\nsearch = { evaluations = 500 }\n"
                          "claim = [{ base = 'hypot(out, trunc(x)) + erfc(1e10 * x)' }]\n");
  std::vector<std::string> claims;
  for (const std::string tier : {"auto", "mpfr"}) {
    const auto run = scratch.shell("ulpgauge run e.toml --out . --reference " + tier);
    BOOST_TEST_REQUIRE(run.code == 0, run.err);
    const std::string results = scratch.read("e.json");
    const std::size_t start = results.find("\"claims\"");
    claims.push_back(results.substr(start, results.find("\"run\"") - start));
  }
  BOOST_TEST(testing::contains(claims[0], "\"worst\""));
  BOOST_TEST(claims[0] == claims[1]);
}

BOOST_AUTO_TEST_SUITE_END()
