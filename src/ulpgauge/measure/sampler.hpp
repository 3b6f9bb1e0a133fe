#pragma once

#include <memory>
#include <span>
#include <vector>

#include "ulpgauge/measure/problem.hpp"
#include "ulpgauge/number/block.hpp"

namespace ulpgauge {

/// Runs a domain's recipe, for one thread. The problem must outlive it.
class Sampler {
public:
  explicit Sampler(const Problem& problem);
  ~Sampler();
  Sampler(const Sampler&) = delete;
  Sampler& operator=(const Sampler&) = delete;

  /// The kernel's inputs at `points`, a binary64 block with a column for each coordinate. The
  /// result may be `points` itself, and lasts until the next call.
  const Block& inputs(const Block& points);

  /// The kernel's inputs at one point.
  std::vector<Real> inputs(std::span<const double> point);

private:
  class Recipe;
  std::unique_ptr<Recipe> recipe_;
};

} // namespace ulpgauge
