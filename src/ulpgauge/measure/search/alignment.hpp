// Chooses low bits so that an output's largest roundings all err by nearly half an ulp, each in the
// direction that adds to the others: it looks for points of a RoundingModel's lattice near that
// goal.
#pragma once

#include <span>
#include <vector>

#include "ulpgauge/measure/search/rounding_model.hpp"

namespace ulpgauge::searching {

class Alignment {
public:
  /// Around `point`, for the one result of `guide`. The problem must outlive it.
  Alignment(const Problem& problem, Guide& guide, std::span<const double> point,
            SplitMix64& random);

  /// A point of the domain, near the first, whose roundings are likely to add up. Later draws are
  /// better than early ones. It lasts until the next.
  const std::vector<double>& draw(SplitMix64& random);

private:
  using Vector = Lattice::Vector;

  void aim_at(const Vector& goals);
  Vector typical_misses(SplitMix64& random);
  void choose_goals(SplitMix64& random);
  [[nodiscard]] double place(const Vector& found, std::size_t axis) const;
  [[nodiscard]] double worth(const Vector& found) const;

  const Problem* problem_;
  std::vector<double> start_;
  std::vector<double> point_;
  double reach_;
  RoundingModel model_;
  Lattice lattice_;
  /// The axes that have a grain.
  std::vector<std::size_t> ties_;
  /// Where on each axis the draws aim, and the most that one has been worth.
  Vector goals_;
  double worth_ = -infinity;
};

} // namespace ulpgauge::searching
