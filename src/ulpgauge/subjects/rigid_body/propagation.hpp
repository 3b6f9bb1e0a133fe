// A trajectory as an opaque subject and reference, which sweeps and searches can run.
#pragma once

#include <cstdint>

#include "ulpgauge/model/kernel.hpp"
#include "ulpgauge/subjects/rigid_body/integrator.hpp"

namespace ulpgauge::trajectory {

enum class Meaning : std::uint8_t {
  /// RK4 in real arithmetic.
  rk4,
  /// The true solution at steps * dt. Real RK4 is then an extra, `rk4_q` and `rk4_w`.
  solution,
};

/// What the last input is.
enum class Length : std::uint8_t {
  steps,
  /// A time. The whole number nearest to duration / dt is then an extra, `steps`.
  duration,
};

std::vector<Group> propagation_inputs(Length length);
KernelSubject propagation_subject(Scheme scheme, Length length);
KernelReference propagation_reference(Meaning meaning, Length length);

/// The highest precision that is worth trying for a subject in `format`.
int top_precision_for(Meaning meaning, const Format& format);

} // namespace ulpgauge::trajectory
