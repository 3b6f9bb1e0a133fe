// The same numbers in another scalar type: exact for a Real or an Interval, and otherwise rounded
// to nearest. A Real that goes to a float must be a double already.
#pragma once

#include <array>
#include <concepts>
#include <tuple>
#include <vector>

#include "ulpgauge/kernels/dynamics/rigid_body.hpp"
#include "ulpgauge/number/real.hpp"

namespace ulpgauge {

template <class To, class From> To convert(const From& x) {
  if constexpr (requires { x.value(); }) { // A SoftFloat.
    return convert<To>(x.value());
  } else if constexpr (std::same_as<From, Real> && std::floating_point<To>) {
    return static_cast<To>(x.to_double());
  } else {
    return static_cast<To>(x);
  }
}

/// A vector or a matrix.
template <class To, class From, std::size_t N> auto convert(const std::array<From, N>& v) {
  return std::apply([](const auto&... entry) { return std::array{convert<To>(entry)...}; }, v);
}

template <class To, class From> AttitudeState<To> convert(const AttitudeState<From>& y) {
  return {{convert<To>(y.q.w), convert<To>(y.q.x), convert<To>(y.q.y), convert<To>(y.q.z)},
          convert<To>(y.w)};
}

template <class To, class List> std::vector<To> convert_all(const List& numbers) {
  std::vector<To> converted;
  converted.reserve(numbers.size());
  for (const auto& x : numbers) {
    converted.push_back(convert<To>(x));
  }
  return converted;
}

} // namespace ulpgauge
