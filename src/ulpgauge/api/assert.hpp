// A comparison in ulps of a base, for Boost.Test and GoogleTest. It needs only the standard
// library; include it after the test framework.
//
//   ULPGAUGE_CHECK(ulpgauge::within_ulps(computed, expected, 2, base));
//
// It trusts `expected`. If that was itself computed in the same format, both errors count, and
// the tolerance must be twice the one that holds against the exact value.
#pragma once

#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <limits>
#include <sstream>
#include <string>
#include <type_traits>

namespace ulpgauge {

namespace detail {

/// Under -ffast-math a compiler takes std::isfinite for true. It cannot see through these volatile
/// numbers: x * 0 is a zero if x is finite and otherwise a NaN, and the bits tell which.
inline bool is_finite_in_any_build(long double x) {
  const volatile long double hidden = x;
  const volatile long double zero = 0;
  const volatile auto product = static_cast<double>(hidden * zero);
  const double copy = product;
  std::uint64_t bits = 0;
  std::memcpy(&bits, &copy, sizeof bits);
  const volatile std::uint64_t hidden_bits = bits;
  return hidden_bits << 1U == 0;
}

} // namespace detail

struct Comparison {
  bool passed = true;
  /// Why it failed.
  std::string message;

  explicit operator bool() const { return passed; }
};

/// Whether |computed - expected| <= ulps * eps * base, with the eps of `computed`'s type. NaN and
/// infinity never pass, in any argument and even under -ffast-math. Nor does a negative base.
template <std::floating_point T>
Comparison within_ulps(T computed, long double expected, long double ulps, long double base) {
  const long double unit = std::numeric_limits<T>::epsilon() * base;
  const long double error = std::abs(computed - expected);
  constexpr auto is_finite = detail::is_finite_in_any_build;
  const bool is_valid_base = is_finite(base) && base >= 0;
  const bool are_finite =
      is_finite(computed) && is_finite(expected) && is_finite(ulps) && is_finite(error);
  if (is_valid_base && are_finite && error <= ulps * unit) {
    return {};
  }
  std::ostringstream text;
  text.precision(std::numeric_limits<T>::max_digits10);
  text << "computed " << computed << " against " << expected << ": ";
  text.precision(4);
  if (!is_valid_base) {
    text << "the base " << base << " is negative or not finite";
  } else if (!are_finite) {
    text << "a value is not finite";
  } else {
    text << "off by " << error << ", which is " << error / unit << " ulps of the base " << base
         << "; the tolerance is " << ulps << " ulps, or " << ulps * unit;
  }
  return {false, text.str()};
}

/// The same for each entry of two arrays, nested or not. `base` is one number, or an array too.
template <class Computed, class Expected, class Base>
  requires requires(const Computed& values) { std::size(values); }
Comparison within_ulps(const Computed& computed, const Expected& expected, long double ulps,
                       const Base& base) {
  bool sizes_match = std::size(computed) == std::size(expected);
  if constexpr (!std::is_arithmetic_v<Base>) {
    sizes_match = sizes_match && std::size(base) == std::size(computed);
  }
  Comparison result{sizes_match, sizes_match ? "" : "the sizes differ"};
  for (std::size_t k = 0; result.passed && k < std::size(computed); ++k) {
    if constexpr (std::is_arithmetic_v<Base>) {
      result = within_ulps(computed[k], expected[k], ulps, base);
    } else {
      result = within_ulps(computed[k], expected[k], ulps, base[k]);
    }
    if (!result.passed) {
      result.message.insert(0, "[" + std::to_string(k) + "] ");
    }
  }
  return result;
}

} // namespace ulpgauge

#if defined(BOOST_CHECK_MESSAGE)
#define ULPGAUGE_REPORT(passed, message) BOOST_CHECK_MESSAGE(passed, message)
#elif defined(EXPECT_TRUE)
#define ULPGAUGE_REPORT(passed, message) EXPECT_TRUE(passed) << (message)
#endif

/// Records a Comparison as one check of the test framework that was included before this header.
#define ULPGAUGE_CHECK(...)                                                                        \
  do {                                                                                             \
    const ::ulpgauge::Comparison ulpgauge_comparison = (__VA_ARGS__);                              \
    ULPGAUGE_REPORT(ulpgauge_comparison.passed, #__VA_ARGS__ ": " + ulpgauge_comparison.message);  \
  } while (false)
