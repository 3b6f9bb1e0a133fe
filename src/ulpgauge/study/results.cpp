#include "ulpgauge/study/results.hpp"

#include <algorithm>
#include <array>

#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge {
namespace {

constexpr std::array verdict_names{"proved", "refuted", "held", "undecided", "measured"};
constexpr std::array expectation_names{"held", "proved", "refuted", "any"};

template <class Enum, class Names>
Enum parse_name(std::string_view kind, std::string_view name, const Names& names) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) {
    throw InputError(unknown_name(kind, name, {names.begin(), names.end()}));
  }
  return static_cast<Enum>(found - names.begin());
}

} // namespace

std::string_view name_of(Verdict verdict) {
  return verdict_names.at(static_cast<std::size_t>(verdict));
}

std::string_view name_of(Expectation expectation) {
  return expectation_names.at(static_cast<std::size_t>(expectation));
}

Verdict parse_verdict(std::string_view name) {
  return parse_name<Verdict>("verdict", name, verdict_names);
}

Expectation parse_expectation(std::string_view name) {
  return parse_name<Expectation>("expectation", name, expectation_names);
}

} // namespace ulpgauge
