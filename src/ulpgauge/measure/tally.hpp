// What a set of samples showed. Tallies merge to the same result in any order and grouping.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "ulpgauge/measure/grid.hpp"

namespace ulpgauge {

struct Candidate {
  Rank rank = 0;
  /// The sample's number, or an annealing run's. Among equal ranks the lower number wins.
  std::uint64_t number = 0;
  /// Its coordinates.
  std::vector<double> point;

  [[nodiscard]] bool beats(const Candidate& other) const {
    return rank != other.rank ? rank > other.rank : number < other.number;
  }
  friend bool operator==(const Candidate&, const Candidate&) = default;
};

struct CriterionTally {
  std::uint64_t counted = 0;
  std::uint64_t excluded = 0;
  std::uint64_t unresolved = 0;
  /// Of those counted, how many are above the limit.
  std::uint64_t exceeded = 0;
  /// Only the bins that are not empty.
  std::map<Bin, std::uint64_t> histogram;
  std::optional<Candidate> worst;

  friend bool operator==(const CriterionTally&, const CriterionTally&) = default;
};

/// One entry for each criterion. An empty tally stands for no samples.
using Tally = std::vector<CriterionTally>;

inline void merge(Tally& into, const Tally& other) {
  into.resize(std::max(into.size(), other.size()));
  for (std::size_t k = 0; k < other.size(); ++k) {
    CriterionTally& sum = into[k];
    const CriterionTally& part = other[k];
    sum.counted += part.counted;
    sum.excluded += part.excluded;
    sum.unresolved += part.unresolved;
    sum.exceeded += part.exceeded;
    for (const auto& [bin, count] : part.histogram) {
      sum.histogram[bin] += count;
    }
    if (part.worst && (!sum.worst || part.worst->beats(*sum.worst))) {
      sum.worst = part.worst;
    }
  }
}

} // namespace ulpgauge
