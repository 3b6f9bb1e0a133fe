// Finds points at which a comparison is about to turn, a function is about to jump, or a divisor or
// a radicand is about to vanish. Random points and random moves almost never meet such a place.
#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "ulpgauge/measure/search/sites.hpp"

namespace ulpgauge::searching {

/// For one thread. The problem must outlive it, and have a guide.
class JumpFinder {
public:
  JumpFinder(const Problem& problem, const Criterion& criterion);
  JumpFinder(const JumpFinder&) = delete;
  JumpFinder& operator=(const JumpFinder&) = delete;

  /// Goes from `start` to the site by Newton's method, within the domain, and turns the conditions
  /// that keep the site from counting, the precondition among them. False if it did not get there.
  /// Each run of the guide takes one from `runs`, and none is made once that is 0.
  bool approach(const Site& site, std::span<const double> start, SplitMix64& random,
                std::uint64_t& runs);

  /// Where the latest approach ended.
  [[nodiscard]] const std::vector<double>& point() const { return point_; }
  /// After an approach that got there: another point of the domain that is within rounding of the
  /// site, or now and then one at any distance from it. It lasts until the next call.
  const std::vector<double>& draw_nearby(SplitMix64& random);

private:
  /// A site's expression at the point.
  struct Gap {
    double value = 0;
    /// How much of it may be rounding error.
    double noise = 0;
    /// The most that one coordinate's last bit changes it by.
    double grain = 0;
    std::vector<double> gradient;
  };

  Slopes& formula(const Site& site);
  double gap_of(const Site& site);
  Gap linearised(const Site& site);
  [[nodiscard]] std::vector<double> newton_step(double miss) const;
  void solve(const Site& site, double goal, unsigned steps);
  void turn(Node comparison, SplitMix64& random);
  bool reach(const Site& site, SplitMix64& random);
  void choose_scales(SplitMix64& random);
  void shift(std::size_t coordinate, double by, double& miss);

  std::span<const Coordinate> coordinates_;
  Guide guide_;
  Paths paths_;
  int precision_;
  std::vector<Spacing> steps_;
  std::map<std::string, Slopes> formulas_;

  // Of the latest approach.
  std::uint64_t runs_ = 0;
  bool is_jump_ = true;
  std::vector<double> point_;
  /// What counts as a long move, for each coordinate.
  std::vector<double> scales_;
  Gap gap_;
  /// The gradient of the comparison last turned. Later steps keep at right angles to it.
  std::vector<double> held_;
  std::vector<double> nearby_;
};

} // namespace ulpgauge::searching
