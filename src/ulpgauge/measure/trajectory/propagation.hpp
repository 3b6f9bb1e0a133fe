// Trajectories as the engines see them.
#pragma once

#include <cstdint>

#include "ulpgauge/catalog/loop.hpp"
#include "ulpgauge/measure/trajectory/integrator.hpp"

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

class Propagation final : public Loop {
public:
  Propagation(Scheme scheme, Meaning meaning, Length length)
      : scheme_(scheme), meaning_(meaning), length_(length) {}

  [[nodiscard]] std::vector<Group> inputs() const;

  [[nodiscard]] std::vector<Real> compute(std::span<const Real> inputs,
                                          const Format& format) const override;
  [[nodiscard]] std::vector<Group> extras() const override;
  [[nodiscard]] std::vector<Interval> enclose(std::span<const Real> inputs,
                                              const Format& format) const override;
  [[nodiscard]] int top_precision(const Format& format) const override;

private:
  [[nodiscard]] Scenario read(std::span<const Real> inputs) const;

  Scheme scheme_;
  Meaning meaning_;
  Length length_;
};

/// The highest precision that is worth trying for a subject in `format`.
int top_precision_for(Meaning meaning, const Format& format);

} // namespace ulpgauge::trajectory
