// The form of a short base: a sum of terms, each a power of two times a product of sizes. A size is
// an expression such as norm(v), cond(i) or abs(a) * abs(b).
#pragma once

#include <compare>
#include <cstddef>
#include <string>
#include <vector>

#include "ulpgauge/number/format.hpp"

namespace ulpgauge::finder {

struct Size {
  enum class Form : std::uint8_t {
    /// It is not negative, and can stand as a factor.
    magnitude,
    /// Its absolute value is meant.
    value,
    /// The same, and it needs brackets to stand as a factor.
    sum,
  };

  std::string text;
  Form form = Form::magnitude;
  /// Whether it has an entry for each output. A product has at most one such, to the first power.
  bool is_entrywise = false;
};

struct Factor {
  /// Its place in a list of sizes.
  std::size_t size = 0;
  /// Twice its exponent, so that a square root is 1.
  int halves = 2;

  friend auto operator<=>(const Factor&, const Factor&) = default;
};

/// In the order of the sizes, and with no exponent of zero. The empty one is 1.
using Monomial = std::vector<Factor>;

/// a * b^power.
Monomial times(const Monomial& a, const Monomial& b, int power = 1);

/// How hard it is to read, as a number of characters. A list of names counts for little, and a
/// divisor or an exact output for more than its text. Very long if a size has no text.
std::size_t length_of(const Monomial& monomial, const std::vector<Size>& sizes);
/// Leaves at most `count`, each once, with the shortest first.
void keep_shortest(std::vector<Monomial>& monomials, const std::vector<Size>& sizes,
                   std::size_t count);

struct Term {
  Monomial monomial;
  /// The coefficient is about 2^shift.
  int shift = 0;

  friend auto operator<=>(const Term&, const Term&) = default;
};

using Sum = std::vector<Term>;

/// As expressions. A coefficient near the format's eps is written with `eps`.
std::string text_of(const Monomial& monomial, const std::vector<Size>& sizes);
std::string text_of(const Sum& sum, const std::vector<Size>& sizes, const Format& format);

/// `text`, which is a product, times about 2^shift.
std::string scaled_text(const std::string& text, int shift);

} // namespace ulpgauge::finder
