// Inputs that carry error (model/input_error.hpp). The box holds such an input's computed value,
// and its exact value is the true one. Their distance is its local error, at any deviation.
#include "ulpgauge/prove/analyser/error_graph.hpp"

namespace ulpgauge::analyser {

/// `bounds` is that of the input as it is given.
void ErrorGraph::add_input_error(const Step& step, NodeBounds& bounds) const {
  const Uncertainty& error = *step.uncertainty;
  const int precision = format_of(step.rounding, format_).precision;
  const double relative = mul_up(error.rel, error.rel > 0 ? power_of_two_up(precision - 1) : 0);
  // An ulp of x is at most eps * max(|x|, tiny), and `rel` is counted in such ulps too.
  const double ulps = add_up(error.ulps, relative);
  if (step.scaled) {
    // The model of scaling.hpp, with a larger r and a larger h.
    bounds.local_error = mul_up(bounds.value.magnitude(), 2 * ulps);
    bounds.underflow_error =
        add_up(2 * error.ulps,
               error.abs > 0 ? mul_up(in_units(error.abs), power_of_two_up(-format_.emin)) : 0);
    const double radius = from_units(bounds.local_error);
    bounds.value = bounds.value + DoubleInterval{-radius, radius};
  } else {
    const Binades& format = binades(step);
    bounds.local_error =
        add_up(mul_up(error.ulps, format.ulp(bounds.value)),
               in_units(add_up(mul_up(error.rel, bounds.value.magnitude()), error.abs)));
    const DoubleInterval widened = format.widened(bounds.value, ulps);
    bounds.value = widened.is_finite() ? widened + DoubleInterval{-error.abs, error.abs} : widened;
  }
  bounds.error_free = bounds.local_error == 0;
  if (!bounds.value.is_finite() || !std::isfinite(ulps) || !std::isfinite(bounds.local_error) ||
      !std::isfinite(bounds.underflow_error)) {
    bounds.obstacle = Obstacle::huge_bound;
  }
}

} // namespace ulpgauge::analyser
