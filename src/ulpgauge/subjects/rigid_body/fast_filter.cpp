// The meaning of `propagate` is the iteration of `rk4_step`. A step is linear in q until it
// normalises it, so q need be normalised only at the end, unless it starts as zero.
#include "ulpgauge/subjects/rigid_body/fast_filter.hpp"

#include <algorithm>
#include <functional>

#include "ulpgauge/measure/orbit_filter.hpp"
#include "ulpgauge/subjects/formulas/formulas.hpp"
#include "ulpgauge/subjects/iteration/feeds.hpp"
#include "ulpgauge/subjects/rigid_body/scenario.hpp"
#include "ulpgauge/tape/tracer.hpp"

namespace ulpgauge::trajectory {
namespace {

/// A block in estimates takes about as long as this many samples do in an Rk4Enclosure, and a block
/// in balls longer than all of its samples.
constexpr std::size_t least_samples = 12;

/// A step that equals `rk4_step` in real arithmetic, and has a far shorter Jacobian: it inverts the
/// tensor once, and feeds q back at any length. Its outputs are the normalised state, and then
/// that.
std::vector<Traced> cheap_step(const std::vector<Traced>& columns) {
  ColumnReader in(columns);
  const Mat3<Traced> inertia = in.matrix<3>();
  const AttitudeState<Traced> y = in.state();
  const Vec3<Traced> torque = in.vector<3>();
  const Traced dt = in.scalar();

  const auto inverse_row = [&](std::size_t r) {
    const Vec3<Traced> row = cross(column(inertia, (r + 1) % 3), column(inertia, (r + 2) % 3));
    const Traced volume = determinant(inertia);
    return Vec3<Traced>{row[0] / volume, row[1] / volume, row[2] / volume};
  };
  const Mat3<Traced> inverse{inverse_row(0), inverse_row(1), inverse_row(2)};
  const auto rate = [&](const AttitudeState<Traced>& at) {
    const Vec3<Traced> gyroscopic = cross(at.w, multiply(inertia, at.w));
    const Vec3<Traced> net{torque[0] - gyroscopic[0], torque[1] - gyroscopic[1],
                           torque[2] - gyroscopic[2]};
    return AttitudeState<Traced>{attitude_rate(at.q, at.w), multiply(inverse, net)};
  };
  const AttitudeState<Traced> next = componentwise(std::plus(), y, rk4_increment(y, dt, rate));
  std::vector<Traced> outputs = flatten(make_state(next.q, next.w));
  std::ranges::copy(flatten(next), std::back_inserter(outputs));
  return outputs;
}

std::shared_ptr<const StepMap> rk4_map() {
  const Kernel step = rk4_step_kernel();
  const iteration::Feeds own = iteration::find_feeds(step, {});
  iteration::Feeds feeds(own.size());
  feeds.insert(feeds.end(), own.begin(), own.end());
  return std::make_shared<const StepMap>(trace(columns_of(step.inputs).size(), cheap_step), feeds);
}

lanes::StepCounts start(const StepMap& map, Block& inputs) {
  lanes::StepCounts counts{};
  std::vector<Real> sample;
  for (std::size_t lane = 0; lane < inputs.size(); ++lane) {
    inputs.get(lane, sample);
    const Scenario scenario = read_scenario(sample);
    counts[lane] = scenario.steps;
    if (std::ranges::all_of(flatten(scenario.motion.start.q), &Real::is_zero)) {
      inputs.column(map.states.front().input)[lane] = 1;
    }
  }
  return counts;
}

} // namespace

std::unique_ptr<FastFilter> make_fast_filter(const Kernel& kernel, const Format& format,
                                             std::span<const Criterion> criteria) {
  static const std::shared_ptr<const StepMap> map = rk4_map();
  return make_orbit_filter(kernel, format, criteria,
                           {.map = map,
                            .start = [](Block& inputs) { return start(*map, inputs); },
                            .least_samples = least_samples,
                            .least_samples_in_balls = block_lanes + 1});
}

} // namespace ulpgauge::trajectory
