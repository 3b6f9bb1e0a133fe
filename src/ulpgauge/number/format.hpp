#pragma once

#include <string>
#include <string_view>

namespace ulpgauge {

/// A binary floating-point format with subnormals, which rounds to nearest, ties to even.
struct Format {
  /// Bits of the significand, the leading one included. eps is 2^(1 - precision).
  int precision = 53;
  /// The smallest normal number, tiny, is 2^emin.
  int emin = -1022;
  /// Finite numbers are below 2^(emax + 1).
  int emax = 1023;
  /// Whether MPFR does the arithmetic, and not the hardware.
  bool emulated = false;

  static constexpr int min_precision = 2;
  static constexpr int max_precision = 4096;

  static constexpr Format binary32() { return {24, -126, 127, false}; }
  static constexpr Format binary64() { return {53, -1022, 1023, false}; }
  /// `bits` of precision over binary64's exponent range.
  static constexpr Format mpfr(int bits) { return {bits, -1022, 1023, true}; }
  /// Reads "binary32", "binary64" or "mpfr:BITS". Throws InputError.
  static Format parse(std::string_view name);

  [[nodiscard]] std::string name() const;

  /// The format of Wide<T> (kernels/wide.hpp) for a T of this format.
  [[nodiscard]] constexpr Format wide() const {
    return *this == binary32() ? binary64()
                               : Format{precision < 53 ? 53 : precision, -16382, 16383, true};
  }

  /// Whether every number of `other` is one of this format.
  [[nodiscard]] constexpr bool includes(const Format& other) const {
    return precision >= other.precision && emax >= other.emax &&
           emin - precision <= other.emin - other.precision;
  }

  /// Whether a double holds every number of the format.
  [[nodiscard]] constexpr bool fits_double() const { return precision <= 53 && emax <= 1023; }

  friend constexpr bool operator==(const Format&, const Format&) = default;
};

/// Sets the format that SoftFloat rounds to, and whose eps and tiny Interval reports, for this
/// thread and while the scope lives. Outside any scope the format is binary64.
class FormatScope {
public:
  explicit FormatScope(const Format& format);
  ~FormatScope();
  FormatScope(const FormatScope&) = delete;
  FormatScope& operator=(const FormatScope&) = delete;

  static const Format& current();

private:
  Format outer_;
};

} // namespace ulpgauge
