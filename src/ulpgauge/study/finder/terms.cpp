#include "ulpgauge/study/finder/terms.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/core.h>

#include "ulpgauge/support/map_vector.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::finder {
namespace {

/// Coefficients up to 2 to this power, and down to its inverse, are written exactly.
constexpr int widest_exact_shift = 6;

/// Factors above and below a fraction's line.
struct Quotient {
  std::vector<std::string> above;
  std::vector<std::string> below;

  void add(const std::string& factor, int power) {
    const int size = std::abs(power);
    (power > 0 ? above : below).push_back(size == 1 ? factor : fmt::format("{}^{}", factor, size));
  }

  [[nodiscard]] std::string text() const {
    const std::string top = above.empty() ? "1" : join(above, " * ");
    return below.size() > 1 ? fmt::format("{} / ({})", top, join(below, " * "))
           : below.empty()  ? top
                            : top + " / " + below[0];
  }
};

} // namespace

Monomial times(const Monomial& a, const Monomial& b, int power) {
  Monomial product = a;
  for (const auto& [size, halves] : b) {
    const auto place = std::ranges::lower_bound(product, size, {}, &Factor::size);
    if (place == product.end() || place->size != size) {
      product.insert(place, {size, halves * power});
    } else if ((place->halves += halves * power) == 0) {
      product.erase(place);
    }
  }
  return product;
}

std::size_t length_of(const Monomial& monomial, const std::vector<Size>& sizes) {
  constexpr std::size_t unwritten = 1000;
  constexpr std::size_t of_term = 6;
  std::size_t length = of_term;
  for (const auto& [size, halves] : monomial) {
    const auto& [text, form, is_entrywise] = sizes[size];
    const std::size_t list = text.find("([");
    length += text.empty() ? unwritten : text.size() + 3;
    length -= list == std::string::npos ? 0 : (text.find(']', list) - list) * 3 / 4;
    length += form == Size::Form::magnitude ? 0U : 2U;
    // One entry of an array is an odd thing to scale by, where a norm would do.
    length += form == Size::Form::value && !text.empty() &&
                      std::isdigit(static_cast<unsigned char>(text.back())) != 0
                  ? 8U
                  : 0U;
    length += text.find("out") == std::string::npos ? 0U : 5U;
    length += (halves < 0 ? 3U : 0U) + (halves % 2 != 0 ? 8U : std::abs(halves) == 2 ? 0U : 2U);
  }
  return length;
}

void keep_shortest(std::vector<Monomial>& monomials, const std::vector<Size>& sizes,
                   std::size_t count) {
  std::set<std::pair<std::size_t, Monomial>> shortest;
  for (Monomial& monomial : monomials) {
    const std::size_t length = length_of(monomial, sizes);
    if (shortest.size() < count || length <= shortest.rbegin()->first) {
      shortest.emplace(length, std::move(monomial));
    }
    if (shortest.size() > count) {
      shortest.erase(std::prev(shortest.end()));
    }
  }
  monomials = map_vector(shortest, [](const auto& entry) { return entry.second; });
}

std::string text_of(const Monomial& monomial, const std::vector<Size>& sizes) {
  const auto has_sign = [&](const Factor& factor) {
    return sizes[factor.size].form != Size::Form::magnitude && std::abs(factor.halves) % 4 == 2;
  };
  // Odd powers share one abs, if one of them is above the line.
  const bool is_shared =
      std::ranges::count_if(monomial, has_sign) > 1 &&
      std::ranges::any_of(monomial, [&](const Factor& f) { return has_sign(f) && f.halves > 0; });
  Quotient whole;
  Quotient shared;
  for (const Factor& factor : monomial) {
    const auto& [text, form, is_entrywise] = sizes[factor.size];
    const std::string bracketed = form == Size::Form::sum ? '(' + text + ')' : text;
    const std::string magnitude = form == Size::Form::magnitude ? text : "abs(" + text + ')';
    if (factor.halves % 2 != 0) {
      whole.add("sqrt(" + magnitude + ')', factor.halves);
    } else if (has_sign(factor) && !is_shared) {
      whole.add(magnitude, factor.halves / 2);
    } else {
      (has_sign(factor) ? shared : whole).add(bracketed, factor.halves / 2);
    }
  }
  if (is_shared) {
    whole.above.insert(whole.above.begin(), "abs(" + shared.text() + ')');
  }
  return whole.text();
}

std::string scaled_text(const std::string& text, int shift) {
  if (shift == 0) {
    return text;
  }
  const bool is_exact = std::abs(shift) <= widest_exact_shift;
  const bool starts_with_one = text == "1" || text.starts_with("1 / ");
  if (is_exact && shift < 0 && !starts_with_one) {
    return fmt::format("{} / {}", text, 1 << -shift);
  }
  const double power = std::ldexp(1.0, std::clamp(shift, -1000, 1000));
  std::string number = is_exact ? fmt::format("{}", power) : fmt::format("{:.0e}", power);
  for (const std::string padding : {"e+0", "e+", "e-0"}) {
    if (const std::size_t at = number.find(padding); at != std::string::npos) {
      number.replace(at, padding.size(), padding[1] == '-' ? "e-" : "e");
    }
  }
  return starts_with_one ? number + text.substr(1) : number + " * " + text;
}

std::string text_of(const Sum& sum, const std::vector<Size>& sizes, const Format& format) {
  std::vector<std::string> terms;
  for (const auto& [monomial, shift] : sum) {
    const std::string text = text_of(monomial, sizes);
    const int from_eps = shift + format.precision - 1;
    const bool is_second_order =
        std::abs(from_eps) <= widest_exact_shift && shift < -2 * widest_exact_shift;
    const std::string with_eps =
        text == "1" || text.starts_with("1 / ") ? "eps" + text.substr(1) : "eps * " + text;
    terms.push_back(is_second_order ? scaled_text(with_eps, from_eps) : scaled_text(text, shift));
  }
  return join(terms, " + ");
}

} // namespace ulpgauge::finder
