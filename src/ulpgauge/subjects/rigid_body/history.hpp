// The error of a run along its length, split into rounding and truncation.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "ulpgauge/subjects/rigid_body/gap.hpp"

namespace ulpgauge::trajectory {

constexpr std::uint64_t max_points = 100'000;

/// The errors at one step.
struct Split {
  std::uint64_t step = 0;
  double time = 0;
  /// The computed state against RK4 in real arithmetic.
  Gap rounding = Gap::unknown();
  /// That against the true solution.
  Gap truncation = Gap::unknown();
  /// The computed state against the true solution.
  Gap total = Gap::unknown();
};

constexpr std::array<std::pair<std::string_view, Gap Split::*>, 3> split_parts{
    {{"rounding", &Split::rounding}, {"truncation", &Split::truncation}, {"total", &Split::total}}};

/// Where an enclosure gave up at the top precision. What rests on it is unknown from there on.
struct Loss {
  /// The first step, or row of a log, that was not enclosed.
  std::uint64_t from = 0;
  int precision = 0;
  /// Whether the true solution needed more Taylor steps than its budget, and not more bits.
  bool too_fast = false;
};

struct History {
  Format format;
  double dt = 0;
  /// Evenly spaced, from step 0 to the last.
  std::vector<Split> points;
  std::optional<Loss> loss;

  /// The largest of one part over the points.
  [[nodiscard]] Gap peak(Gap Split::*part) const;
};

struct HistoryOptions {
  /// How many points follow step 0, if there are that many steps. From 1 to max_points.
  std::uint64_t points = 20;
  /// Replaces each enclosure's own top precision.
  std::optional<int> top_precision;
};

/// Requires has_solution(scenario.motion), and a finite dt.
History follow(const Scenario& scenario, const Format& format, const HistoryOptions& options);

/// An estimate of the step at which the attitude's rounding and truncation would be equal over the
/// same time, if they go as dt^(-1/2) and dt^4. Empty where either is zero, unknown, or too large
/// for those powers to apply.
std::optional<double> crossover_step(const History& history);

} // namespace ulpgauge::trajectory
