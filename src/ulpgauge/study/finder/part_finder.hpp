// The bases of outputs of one kind. Sums are fitted to samples, each of the best is attacked by
// climbing to where it falls short, and what that finds becomes a sample for the next fit.
#pragma once

#include <array>

#include "ulpgauge/study/finder/vocabulary.hpp"

namespace ulpgauge::finder {

/// How many characters of a base are worth a factor of two in its tolerance: for the simplest
/// candidate, for the one between, and for the tightest.
constexpr std::array characters_per_bit{8.0, 40.0, 160.0};

struct PartBase {
  Outputs outputs;
  /// Empty if none was found.
  Sum sum;
  /// The sizes that the sum is made of.
  std::vector<Size> sizes;
  std::string underflow;
  /// The largest error over the sum that was seen within `reach`, in ulps.
  double constant = 0;
  /// As in Fit::Score.
  double looseness = 0;
  double length = 0;
  Reach reach = Reach::domain;
};

struct PartTask {
  /// With no precondition, so that expressions have values outside the domain.
  const Kernel* kernel;
  Format format;
  const Homogeneity* homogeneity;
  Explorer* explorer;
  /// Errors that the model does not account for, or all errors if there is no model.
  std::span<const Sample> measured;
  bool fits_underflow = true;
};

/// One for each of `characters_per_bit`.
std::array<PartBase, characters_per_bit.size()> find_part(const PartTask& task, Outputs outputs);

} // namespace ulpgauge::finder
