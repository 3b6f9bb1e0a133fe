#include <bit>
#include <cmath>
#include <cstdlib>
#include <random>

#include "support/harness.hpp"
#include "ulpgauge/kernels/wide.hpp"
#include "ulpgauge/number/double_numerals.hpp"
#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/number/rational.hpp"
#include "ulpgauge/number/rounded.hpp"

using namespace ulpgauge;
using namespace ulpgauge::testing;

namespace {

/// Any bit pattern, with subnormals and numbers near overflow made common.
template <class Float, class Bits> Float awkward(std::mt19937_64& random) {
  const auto x = std::bit_cast<Float>(static_cast<Bits>(random()));
  int exponent = 0;
  const Float fraction = std::frexp(x, &exponent);
  const std::array<Float, 4> kinds{x, fraction, fraction * Constants<Float>::tiny(),
                                   fraction * std::numeric_limits<Float>::max()};
  return kinds.at(random() % kinds.size());
}

template <class Float, class Bits> void agrees_with_hardware(const Format& format) {
  const FormatScope scope(format);
  std::mt19937_64 random(754);
  for (int trial = 0; trial < 5000; ++trial) {
    const auto a = awkward<Float, Bits>(random);
    const auto b = awkward<Float, Bits>(random);
    const SoftFloat x(a);
    const SoftFloat y(b);
    const std::vector<std::pair<SoftFloat, Float>> results{
        {x + y, a + b}, {x - y, a - b},          {x * y, a * b},
        {x / y, a / b}, {sqrt(x), std::sqrt(a)}, {fma(x, y, x), std::fma(a, b, a)}};
    for (const auto& [soft, hard] : results) {
      BOOST_TEST(to_hex(soft.value()) == to_hex(hard));
    }
  }
}

Real as_real(ScaledDouble x) {
  Real value(x.fraction());
  mpfr_mul_2si(value.get(), value.get(), x.exponent(), MPFR_RNDN);
  return value;
}

} // namespace

BOOST_AUTO_TEST_SUITE(rounded_numbers)

BOOST_AUTO_TEST_CASE(soft_float_matches_the_hardware) {
  agrees_with_hardware<float, std::uint32_t>(Format::binary32());
  agrees_with_hardware<double, std::uint64_t>(Format::mpfr(53));
}

BOOST_AUTO_TEST_CASE(scaled_double_is_the_wide_format_of_binary64) {
  std::mt19937_64 random(64);
  for (int trial = 0; trial < 5000; ++trial) {
    const auto a = awkward<double, std::uint64_t>(random);
    const auto b = awkward<double, std::uint64_t>(random);
    if (std::isfinite(a) && std::isfinite(b)) {
      const auto formula = [](auto x, auto y) { return sqrt(abs(x * x - y)) / (y * y + x); };
      BOOST_TEST(to_hex(as_real(formula(widen(a), widen(b)))) ==
                 to_hex(formula(widen(SoftFloat(a)), widen(SoftFloat(b))).value()));
    }
  }
}

BOOST_AUTO_TEST_CASE(a_real_keeps_its_value_through_copies_and_moves) {
  for (const int bits : {2, 53, 256, 257, 4096}) {
    const Real third = round_to(Rational(1, 3), Format::mpfr(bits));
    std::vector<Real> copies(3, third);
    copies.insert(copies.begin(), Real(1));
    copies[0] = std::move(copies[3]);
    copies[3] = copies[1];
    for (const Real& copy : copies) {
      BOOST_TEST((copy == third && copy.precision() == bits));
    }
  }
}

BOOST_AUTO_TEST_CASE(numerals_read_back_as_they_were) {
  std::mt19937_64 random(17);
  for (int trial = 0; trial < 3000; ++trial) {
    const auto x = awkward<double, std::uint64_t>(random);
    if (std::isfinite(x)) {
      BOOST_TEST(std::strtod(to_hex(x).c_str(), nullptr) == x);
      BOOST_TEST(std::strtod(to_decimal(x, Format::binary64()).c_str(), nullptr) == x);
      BOOST_TEST((parse_rational(to_decimal(x, 3, MPFR_RNDD)).value() <= x));
      BOOST_TEST((parse_rational(to_decimal(x, 3, MPFR_RNDU)).value() >= x));
    }
  }
  BOOST_TEST(to_hex(-0.0) == "-0x0p+0");
  BOOST_TEST(to_hex(0.75) == "0x1.8p-1");
  BOOST_TEST(to_decimal(1234.5, 2, MPFR_RNDU) == "1300");
  BOOST_TEST(to_decimal(0.00125, 9, MPFR_RNDN) == "0.00125");
}

BOOST_AUTO_TEST_CASE(a_double_is_printed_as_mpfr_prints_it) {
  std::mt19937_64 random(53);
  std::vector<double> numbers{0,      -0.0, 0.125, 2.5,  9.96,     1e-4, 1e-5,     9.5e-5,
                              1234.5, 1e16, 1e17,  1e23, 999999.5, NAN,  -HUGE_VAL};
  std::generate_n(std::back_inserter(numbers), 500,
                  [&] { return awkward<double, std::uint64_t>(random); });
  for (const double x : numbers) {
    std::string text;
    std::string expected = to_hex(x);
    append_hex(text, x);
    for (const int bits : {2, 11, 14, 24, 53, 64}) {
      append_decimal(text += ' ', x, Format::mpfr(bits));
      expected += ' ' + to_decimal(x, Format::mpfr(bits));
    }
    BOOST_TEST(text == expected);
  }
  const Real third = round_to(Rational(1, 3), Format::mpfr(2 * Format::max_precision));
  for (const int bits : {2, 10, 24, 53, 113, 196, 485, 2136, Format::max_precision}) {
    BOOST_TEST(to_decimal(third, Format::mpfr(bits)).size() == 2 + mpfr_get_str_ndigits(10, bits));
  }
}

BOOST_AUTO_TEST_CASE(numbers_are_rounded_once_and_words_are_refused) {
  // Through binary64 this would tie, and go down to 1.
  BOOST_TEST(to_hex(parse_number("1.00000005960464477539062500001", Format::binary32()).value()) ==
             "0x1.000002p+0");
  BOOST_TEST(to_hex(parse_number("1e-45", Format::binary32()).value()) == "0x1p-149");
  for (const char* text : {"", "one", "1 ", " 1", "1,5", "0b1", "1@3", "1e", "0x", "--1", "."}) {
    BOOST_TEST(!parse_number(text, Format::binary64()), text);
    BOOST_TEST(!parse_rational(text), text);
  }
}

BOOST_AUTO_TEST_CASE(formats_have_their_true_range_and_names_that_read_back) {
  const std::vector<std::pair<std::string, Format>> formats{
      {"binary16", {11, -14, 15, true}},
      {"bfloat16", {8, -126, 127, true}},
      {"binary32", {24, -126, 127}},
      {"binary32-ftz", {24, -126, 127, true, true}},
      {"binary64-ftz", {53, -1022, 1023, true, true}},
      {"bfloat16-ftz", {8, -126, 127, true, true}},
      {"binary80", {64, -16382, 16383, true}},
      {"binary128", {113, -16382, 16383, true}},
      {"mpfr:53", {53, -1022, 1023, true}},
      {"float:2:4", {2, 0, 1, true}},
      {"float:5:8", {3, -14, 15, true}},
      {"float:19:256", {237, -262142, 262143, true}}};
  for (const auto& [name, format] : formats) {
    BOOST_TEST((Format::parse(name) == format), name);
    BOOST_TEST(format.name() == name);
  }
  BOOST_TEST(Format::parse("float:8:32").name() == "binary32");
  BOOST_TEST(Format::parse("float:11:41").name() == "mpfr:30");
  const std::vector<std::pair<std::string, std::string>> refused{
      {"mpfr:1", "from 2 to 4096"},      {"float:1:8", "from 2 to 20"},
      {"float:21:64", "from 2 to 20"},   {"float:5:6", "from 7 to 4101"},
      {"float:5:8:1", "from 7 to 4101"}, {"float:5", "unknown format"},
      {"-ftz", "unknown format"},        {"binary32-ftz-ftz", "unknown format"}};
  for (const auto& entry : refused) {
    BOOST_TEST(contains(refusal([&] { Format::parse(entry.first); }), entry.second));
  }
}

BOOST_AUTO_TEST_SUITE_END()
