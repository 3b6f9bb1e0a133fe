// A study repeats each claim and finding for every case. These gather the repeats again.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ulpgauge/study/results.hpp"

namespace ulpgauge {} // namespace ulpgauge

namespace ulpgauge::report {

/// Never empty.
using Cases = std::vector<const ClaimResult*>;
using FindingCases = std::vector<const Finding*>;

/// The items that share a key, with the groups in order of first appearance.
template <class Item, class KeyOf>
std::vector<std::vector<const Item*>> group_by(const std::vector<Item>& items, KeyOf key_of) {
  std::vector<std::vector<const Item*>> groups;
  std::map<decltype(key_of(items.front())), std::size_t> places;
  for (const Item& item : items) {
    const auto [place, is_new] = places.try_emplace(key_of(item), groups.size());
    if (is_new) {
      groups.emplace_back();
    }
    groups[place->second].push_back(&item);
  }
  return groups;
}

std::vector<Cases> claims_by_name(const Results& results);
std::vector<FindingCases> findings_by_name(const Results& results);

/// The cases that share a kernel and a format.
std::vector<Cases> by_subject(const Cases& cases);

/// The case to show if only one is shown: the worst outcome, then a refutation, then the largest
/// error.
const ClaimResult& leading_case(const Cases& cases);

/// The case with the largest witness.
const ClaimResult& worst_case(const Cases& cases);

/// The largest proved bound, if every case has one.
std::optional<double> common_bound(const Cases& cases);

/// A bound this many times its witness tells a reader nothing about the error.
constexpr double loose_ratio = 1000;

/// The common bound, unless it is only a by-product: beside a refutation, or both loose and above
/// the limit. Summaries show this one.
std::optional<double> telling_bound(const Cases& cases);

/// One claim that speaks for all the cases: their worst witness, their telling bound, and the sum
/// of their efforts.
ClaimResult envelope(const Cases& cases);

/// The histogram's cell that holds the median.
std::optional<DoubleInterval> typical_error(const ClaimResult& claim);

} // namespace ulpgauge::report
