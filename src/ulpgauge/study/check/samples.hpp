// Inputs to feed to someone's own code: ordinary ones, and those on which formulas tend to fail.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "ulpgauge/model/domain.hpp"
#include "ulpgauge/model/kernel.hpp"
#include "ulpgauge/number/real.hpp"

namespace ulpgauge::check {

/// What a group holds in an ordinary row: a population, or else a uniform range.
struct OrdinaryInput {
  std::string population;
  DoubleInterval range;
};

OrdinaryInput ordinary_input(const Group& group);

struct SamplePlan {
  Format format;
  std::uint64_t rows = 1000;
  std::uint64_t seed = 1;
  bool has_hard_cases = true;
  bool has_unit_quaternions = false;
  /// If given, every row is drawn from it. The hard cases would leave it, so there are none.
  std::optional<Domain> domain;
};

/// Takes the name of a row's kind, and its inputs.
using SampleSink = std::function<void(const std::string&, std::span<const Real>)>;

/// Rounds each quaternion among `inputs`, unless it is zero, to unit length. Gives about how far
/// from 1 the furthest squared length was.
double normalise_quaternions(const Kernel& kernel, const Format& format, std::span<Real> inputs);

/// Ordinary rows alternate with each kind of hard case in turn. Row n depends on the seed and n
/// alone. The scales are moderate, so that a sound formula passes without guarding its range.
void make_samples(const Kernel& kernel, const SamplePlan& plan, const SampleSink& sink);

} // namespace ulpgauge::check
