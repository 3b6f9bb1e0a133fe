#include "ulpgauge/study/growth.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "ulpgauge/number/rounded.hpp"

namespace ulpgauge {
namespace {

/// A shorter run shows too little of a power law, which random roundings blur.
constexpr double least_steps = 100;
constexpr std::size_t least_points = 5;
/// What an exponential must gain while the steps grow fourfold. A square gains 4 bits.
constexpr double least_exponential_bits = 5;
/// What an error that has settled may gain while the steps grow tenfold. A square root gains 1.7
/// bits.
constexpr double most_settled_bits = 0.125;

/// In MPFR, so that every machine gets the same bits.
double log2_of(double x) { return rounded(Format::binary64(), mpfr_log2, Real(x)).to_double(); }

struct Sample {
  double step = 0;
  double log_step = 0;
  double log_error = 0;
};

using Samples = std::span<const Sample>;

/// A least-squares line through the logarithm of the error.
struct Fit {
  double slope = 0;
  /// The sum of the squares.
  double residual = 0;
};

Fit fit_against(Samples samples, double Sample::*x) {
  double x_mean = 0;
  double y_mean = 0;
  for (const Sample& sample : samples) {
    x_mean += sample.*x / static_cast<double>(samples.size());
    y_mean += sample.log_error / static_cast<double>(samples.size());
  }
  double xx = 0;
  double xy = 0;
  double yy = 0;
  for (const Sample& sample : samples) {
    xx += (sample.*x - x_mean) * (sample.*x - x_mean);
    xy += (sample.*x - x_mean) * (sample.log_error - y_mean);
    yy += (sample.log_error - y_mean) * (sample.log_error - y_mean);
  }
  return {xy / xx, yy - xy * xy / xx};
}

/// Those from a step on.
Samples from_step(Samples samples, double step) {
  return {std::ranges::lower_bound(samples, step, {}, &Sample::step), samples.end()};
}

/// The later half, on a logarithmic scale of steps. The first half is a transient.
Samples later_half(Samples samples) { return from_step(samples, std::sqrt(samples.back().step)); }

/// The steps in which the error doubles, if it grows exponentially. Chaos does so only until the
/// error is as large as the state, so the curve is read up to where it nears its final size.
std::optional<double> doubling_steps(Samples samples) {
  const auto top =
      std::ranges::lower_bound(samples, samples.back().log_error - 2, {}, &Sample::log_error);
  const Samples rise(samples.begin(), top + 1);
  const Samples steep = from_step(rise, top->step / 4);
  if (steep.size() < least_points || later_half(rise).size() < least_points) {
    return std::nullopt;
  }
  // An exponential gains alike in both halves of a stretch. A single jump gains in only one.
  const double gain = top->log_error - steep.front().log_error;
  const Sample& middle = *std::ranges::min_element(steep, {}, [&](const Sample& sample) {
    return std::abs(2 * sample.step - steep.front().step - top->step);
  });
  const double smaller_half =
      std::min(middle.log_error - steep.front().log_error, top->log_error - middle.log_error);
  if (gain < least_exponential_bits || smaller_half < gain / 5 ||
      fit_against(later_half(rise), &Sample::step).residual >
          fit_against(later_half(rise), &Sample::log_step).residual) {
    return std::nullopt;
  }
  return 1 / fit_against(steep, &Sample::step).slope;
}

/// The law whose exponent is nearest: 0, 1/2, 1 or 2.
const char* power_law_near(double exponent) {
  return exponent < 0.25   ? "bounded"
         : exponent < 0.75 ? "square root"
         : exponent < 1.5  ? "linear"
                           : "quadratic";
}

} // namespace

Growth estimate_growth(std::span<const Drift::Point> points) {
  std::vector<Sample> samples;
  for (const auto& [step, error] : points) {
    if (error.lo > 0) {
      const auto x = static_cast<double>(step);
      samples.push_back({x, log2_of(x), log2_of(error.lo)});
    }
  }
  if (const auto doubling = samples.empty() ? std::nullopt : doubling_steps(samples)) {
    return {"exponential", std::nullopt, doubling};
  }
  if (points.empty() || static_cast<double>(points.back().step) < least_steps) {
    return {};
  }
  if (samples.empty()) {
    return {"bounded"};
  }
  if (later_half(samples).size() < least_points) {
    return {};
  }
  // An error that has settled is bounded, however long it took to get there.
  const Samples last_decade = from_step(samples, samples.back().step / 10);
  if (last_decade.size() < samples.size() &&
      samples.back().log_error - last_decade.front().log_error < most_settled_bits) {
    return {"bounded"};
  }
  const double exponent = fit_against(later_half(samples), &Sample::log_step).slope;
  return {power_law_near(exponent), exponent};
}

} // namespace ulpgauge
