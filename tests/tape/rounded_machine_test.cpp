// Each format's arithmetic, on a tape and in SoftFloat, against the processor's or the compiler's.
#include "ulpgauge/tape/rounded_machine.hpp"

#include <bit>
#include <cmath>
#include <random>

#include "support/harness.hpp"
#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/number/rounded.hpp"
#include "ulpgauge/tape/tracer.hpp"

#if defined(__x86_64__)
#include <emmintrin.h>

namespace ulpgauge {
namespace {

/// It holds every number of the other types, and carries them to and from MPFR.
using Quad = __float128;
using Random = std::mt19937_64;
constexpr int trials = 3000;

Real as_real(Quad x) {
  const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>(x);
  const auto field = static_cast<long>(high >> 48U & 0x7fffU);
  if (field == 0x7fff) {
    return static_cast<double>(x);
  }
  Real value = Real::with_precision(113);
  const std::uint64_t leading_one = field == 0 ? 0 : std::uint64_t{1} << 48U;
  mpfr_set_ui_2exp(value.get(), (high & 0xffffffffffffU) | leading_one, 64, MPFR_RNDN);
  mpfr_add_ui(value.get(), value.get(), low, MPFR_RNDN);
  mpfr_mul_2si(value.get(), value.get(), std::max(field, 1L) - 16383 - 112, MPFR_RNDN);
  return high >> 63U == 0 ? value : -value;
}

Quad scaled(Quad x, int exponent) {
  return x * Quad(std::ldexp(1.0L, exponent / 2)) * Quad(std::ldexp(1.0L, exponent - exponent / 2));
}

/// Random bits, or a few that make ties, at a size where a sum, a product or a quotient of two is
/// ordinary, subnormal or about to overflow. It has more bits than a format below binary128.
Quad awkward(const Format& format, Random& random) {
  const auto below = [&](int n) { return static_cast<int>(random() % static_cast<unsigned>(n)); };
  const int p = format.precision;
  const std::array<Quad, 6> significands{1 + scaled(random(), -64) + scaled(random(), -128),
                                         1 + scaled(below(4), -below(p + 1)),
                                         1 + scaled(below(4), -p),
                                         2 - scaled(below(4), -p),
                                         1 + scaled(below(8), -3),
                                         Quad(below(8) == 0 ? 0 : 1)};
  const std::array exponents{0,
                             0,
                             -p,
                             -below(p),
                             format.emin,
                             format.emin - below(p + 2),
                             format.emax,
                             format.emax / 2,
                             format.emin / 2 - below(p / 2)};
  const Quad size = scaled(significands.at(random() % significands.size()),
                           exponents.at(random() % exponents.size()) - below(2));
  return below(2) == 0 ? size : -size;
}

template <class T, class Sqrt, class Fma>
std::vector<T> arithmetic(const std::vector<T>& x, Sqrt root, Fma fused) {
  return {T(x[0] + x[1]), T(x[0] - x[1]),          T(x[0] * x[1]), T(x[0] / x[1]),
          root(x[0]),     fused(x[0], x[1], x[2]), T(-x[0])};
}

template <class T> std::vector<T> emulated(const std::vector<T>& x) {
  return arithmetic(
      x, [](const T& a) { return sqrt(a); },
      [](const T& a, const T& b, const T& c) { return fma(a, b, c); });
}

/// Holds `body` on a tape, and `soft_body`, to `expected`.
template <class Soft>
void expect(const Tape& tape, Soft soft_body, const Format& format, const std::vector<Real>& inputs,
            const std::vector<Real>& expected) {
  const FormatScope scope(format);
  RoundedMachine machine(tape, format);
  machine.run(inputs);
  const std::vector<SoftFloat> soft =
      soft_body(map_vector(inputs, [](const Real& x) { return SoftFloat(x); }));
  std::string on = format.name();
  for (const Real& input : inputs) {
    on += ' ' + to_hex(input);
  }
  for (std::size_t k = 0; k < expected.size(); ++k) {
    const std::string bits = to_hex(expected[k]);
    if (to_hex(machine.value(tape.outputs[k])) != bits || to_hex(soft[k].value()) != bits) {
      BOOST_FAIL("result " << k << " should be " << bits << " in " << on);
    }
  }
}

template <class T> std::vector<Real> as_reals(const std::vector<T>& numbers) {
  return map_vector(numbers, [](const T& x) { return as_real(static_cast<Quad>(x)); });
}

/// `native` gives the results of `arithmetic`.
template <class T, class Native> void agrees(const Format& format, Native native) {
  const Tape tape = trace(3, emulated<Traced>);
  Random random(754);
  int subnormal = 0;
  int infinite = 0;
  for (int trial = 0; trial < trials; ++trial) {
    std::vector<T> x;
    while (x.size() < 3) {
      const Quad unrounded = awkward(format, random);
      x.push_back(static_cast<T>(unrounded));
      BOOST_REQUIRE(round_to(as_real(unrounded), format) == as_reals(x).back());
    }
    const std::vector<Real> results = as_reals(native(x));
    expect(tape, emulated<SoftFloat>, format, as_reals(x), results);
    subnormal += results[2] != 0 && abs(results[2]) < Real::power_of_two(format.emin) ? 1 : 0;
    infinite += results[2].is_finite() ? 0 : 1;
  }
  BOOST_TEST(infinite > 30);
  BOOST_TEST((format.flushes ? subnormal == 0 : subnormal > 30));
}

template <class T> std::vector<T> by_libm(const std::vector<T>& x) {
  return arithmetic(
      x, [](T a) { return std::sqrt(a); }, [](T a, T b, T c) { return std::fma(a, b, c); });
}

/// The top half of a float. A double has more than twice its bits, so one operation may round to a
/// double first.
class BFloat16 {
public:
  explicit BFloat16(Quad x) : BFloat16(static_cast<double>(x), x - static_cast<double>(x)) {}
  /// Rounds x + rest, where `rest` is too small to change the double.
  BFloat16(double x, Quad rest) {
    const double size = std::abs(x);
    // Adding tiny puts the subnormals' last bit where that of a normal number is.
    const double offset = size < 0x1p-126 ? 0x1p-126 : 0;
    const double shifted = size + offset;
    const Quad lost = (size - (shifted - offset)) + (x < 0 ? -rest : rest);
    const auto bits = std::bit_cast<std::uint64_t>(shifted);
    constexpr std::uint64_t half = std::uint64_t{1} << 44U;
    const bool tie_goes_up = lost == 0 ? (bits & 2 * half) != 0 : lost > 0;
    const auto kept =
        std::bit_cast<double>((bits + half - (tie_goes_up ? 0 : 1)) & ~(2 * half - 1));
    value_ = std::isnan(x) ? x : std::copysign(kept >= 0x1p128 ? HUGE_VAL : kept - offset, x);
  }
  explicit operator Quad() const { return value_; }

  friend double operator+(BFloat16 a, BFloat16 b) { return a.value_ + b.value_; }
  friend double operator-(BFloat16 a, BFloat16 b) { return a.value_ - b.value_; }
  friend double operator*(BFloat16 a, BFloat16 b) { return a.value_ * b.value_; }
  friend double operator/(BFloat16 a, BFloat16 b) { return a.value_ / b.value_; }
  friend double operator-(BFloat16 a) { return -a.value_; }
  static BFloat16 root(BFloat16 a) { return BFloat16(std::sqrt(a.value_)); }
  /// The product is exact, and Knuth's two-sum gives what the sum loses.
  static BFloat16 fused(BFloat16 a, BFloat16 b, BFloat16 c) {
    const double product = a * b;
    const double sum = product + c.value_;
    const double part = sum - product;
    return {sum, (product - (sum - part)) + (c.value_ - part)};
  }

private:
  double value_;
};

/// `body(x)` with MXCSR's FTZ and DAZ bits set.
template <class Body, class Operands> auto with_flushing(Body body, const Operands& x) {
  const unsigned outer = _mm_getcsr();
  _mm_setcsr(outer | 0x8040U);
  auto results = body(x);
  _mm_setcsr(outer);
  return results;
}

template <class T> std::vector<T> choices(const std::vector<T>& x) {
  const T zero(0);
  return {min(x[0], x[1]), max(x[0], x[1]), select(x[0] < x[1], x[0], x[1]),
          select(x[0] == zero, abs(x[0]), x[1]), select(x[0] <= x[1], -x[1], zero)};
}

std::vector<double> native_choices(const std::vector<double>& x) {
  const __m128d a = _mm_set_sd(x[0]);
  const __m128d b = _mm_set_sd(x[1]);
  return {_mm_cvtsd_f64(_mm_min_sd(b, a)), _mm_cvtsd_f64(_mm_max_sd(b, a)),
          x[0] < x[1] ? x[0] : x[1], x[0] == 0 ? std::abs(x[0]) : x[1], x[0] <= x[1] ? -x[1] : 0};
}

boost::test_tools::assertion_result has_fma(boost::unit_test::test_unit_id /*test*/) {
  return static_cast<bool>(__builtin_cpu_supports("fma"));
}

} // namespace

BOOST_AUTO_TEST_SUITE(native_formats)

#ifdef __FLT16_MAX__
BOOST_AUTO_TEST_CASE(binary16_is_float16) {
  // One operation may round to a float first, but not fma, which a Quad computes exactly.
  using Half = _Float16;
  agrees<Half>(Format::binary16(), [](const std::vector<Half>& x) {
    return arithmetic(
        x, [](Half a) { return Half(std::sqrt(float(a))); },
        [](Half a, Half b, Half c) { return Half(Quad(a) * Quad(b) + Quad(c)); });
  });
}
#endif

BOOST_AUTO_TEST_CASE(bfloat16_is_the_top_half_of_a_float) {
  agrees<BFloat16>(Format::bfloat16(), [](const std::vector<BFloat16>& x) {
    return arithmetic(x, BFloat16::root, BFloat16::fused);
  });
}

BOOST_AUTO_TEST_CASE(binary80_is_long_double) {
  agrees<long double>(Format::binary80(), by_libm<long double>);
}

#if defined(__HAVE_FLOAT128) && __HAVE_FLOAT128
BOOST_AUTO_TEST_CASE(binary128_is_float128) {
  agrees<Quad>(Format::binary128(),
               [](const std::vector<Quad>& x) { return arithmetic(x, sqrtf128, fmaf128); });
}
#endif

BOOST_AUTO_TEST_CASE(arithmetic_flushes_as_the_processor_does,
                     *boost::unit_test::precondition(has_fma)) {
  agrees<float>(Format::binary32().flushing(),
                [](const auto& x) { return with_flushing(by_libm<float>, x); });
  agrees<double>(Format::binary64().flushing(),
                 [](const auto& x) { return with_flushing(by_libm<double>, x); });
}

BOOST_AUTO_TEST_CASE(tininess_is_judged_after_rounding_with_an_unbounded_exponent) {
  // Both products are below tiny, and gradual underflow rounds both up to it.
  const std::vector<float> x{0x1.000002p-126F, 0x1.fffffcp-1F, 0x1p-126F, 0x1.fffffep-1F};
  const auto products = [](const auto& v) { return std::vector{v[0] * v[1], v[2] * v[3]}; };
  BOOST_TEST((products(x) == std::vector{0x1p-126F, 0x1p-126F}));
  BOOST_TEST((with_flushing(products, x) == std::vector{0x1p-126F, 0.0F}));
  expect(trace(4, products), products, Format::binary32().flushing(), as_reals(x), {0x1p-126, 0.0});
}

BOOST_AUTO_TEST_CASE(comparisons_read_subnormals_as_zero_and_moves_keep_them) {
  const Format format = Format::binary64().flushing();
  const Tape tape = trace(2, choices<Traced>);
  const std::array values{0.0, -0.0, 0x1p-1074, -0x1p-1030, 0x1p-1023, 0x1p-1022, -1.0};
  for (const double a : values) {
    for (const double b : values) {
      const std::vector x{a, b};
      expect(tape, choices<SoftFloat>, format, as_reals(x),
             as_reals(with_flushing(native_choices, x)));
    }
  }
}

BOOST_AUTO_TEST_CASE(conversions_flush_and_so_do_the_floats_of_a_double_function) {
  using Float = BasicTraced<fixed_rounding(Format::binary32())>;
  const Tape tape = trace(1, [](const std::vector<Traced>& x) {
    return std::array{Traced(Float(x[0])), Traced(Float(0x1p-140)) + x[0]};
  });
  const auto native = [](const std::vector<double>& x) {
    const volatile float subnormal = 0x1p-140F;
    const volatile auto narrow = static_cast<float>(x[0]);
    return std::vector<double>{narrow, subnormal + x[0]};
  };
  // SoftFloat converts between binary32 and its wide format.
  const FormatScope scope(Format::binary32().flushing());
  RoundedMachine machine(tape, Format::binary64().flushing());
  Random random(32);
  for (int trial = 0; trial < trials; ++trial) {
    const std::vector x{static_cast<double>(awkward(Format::binary32(), random))};
    const std::vector<double> expected = with_flushing(native, x);
    machine.run(as_reals(x));
    BOOST_REQUIRE_EQUAL(to_hex(machine.outputs()[0]), to_hex(expected[0]));
    BOOST_REQUIRE_EQUAL(to_hex(machine.outputs()[1]), to_hex(expected[1]));
    BOOST_REQUIRE_EQUAL(to_hex(SoftFloat(SoftFloat::Wide(x[0])).value()), to_hex(expected[0]));
  }
  BOOST_TEST(SoftFloat::Wide(SoftFloat(0x1p-140)).value().is_zero());
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace ulpgauge
#endif
