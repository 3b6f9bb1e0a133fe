// A study repeats each claim and finding for every case. These gather the repeats again.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "ulpgauge/number/format.hpp"
#include "ulpgauge/study/results.hpp"

namespace ulpgauge {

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

/// Those that a report shows in full: all of a few cases, and of many the leading one for each
/// kernel and format. The leading one of all comes first.
Cases cases_in_full(const Cases& cases);

/// The case with the largest witness.
const ClaimResult& worst_case(const Cases& cases);

/// The largest proved bound, if every case has one.
std::optional<double> common_bound(const Cases& cases);

/// A bound this many times its witness tells a reader nothing about the error.
constexpr double loose_ratio = 1000;

/// The common bound, if it is worth telling: not if a case is refuted, nor if it is both above the
/// limit and `loose_ratio` times the witness.
std::optional<double> telling_bound(const Cases& cases);

/// All the cases as one claim, with their worst witness, their telling bound, their total
/// counts and all their inputs.
ClaimResult combined_claim(const Cases& cases);

/// Empty if the results name a format that this version does not know.
std::optional<Format> format_of(const ClaimResult& claim);

/// The histogram's cell that holds the median.
std::optional<DoubleInterval> typical_error(const ClaimResult& claim);

} // namespace ulpgauge
