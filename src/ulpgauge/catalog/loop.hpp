#pragma once

#include <span>
#include <vector>

#include "ulpgauge/catalog/kernel.hpp"
#include "ulpgauge/number/interval.hpp"

namespace ulpgauge {

/// The arithmetic of a kernel that is too long for a tape, or that plain intervals cannot follow:
/// a trajectory, a chain, a rig. Its functions are called from several threads at once, and throw
/// InputError for inputs that are past its limits.
class Loop {
public:
  virtual ~Loop() = default;

  /// The subject's outputs.
  [[nodiscard]] virtual std::vector<Real> compute(std::span<const Real> inputs,
                                                  const Format& format) const = 0;

  /// Further exact quantities that expressions may name.
  [[nodiscard]] virtual std::vector<Group> extras() const { return {}; }

  /// The meaning's outputs and then the extras, at the thread's precision. They must contain the
  /// truth, and should narrow as the precision rises; Interval::unknown() gives up.
  [[nodiscard]] virtual std::vector<Interval> enclose(std::span<const Real> inputs,
                                                      const Format& format) const = 0;

  /// The precision past which another rung is not worth its time.
  [[nodiscard]] virtual int top_precision(const Format& format) const = 0;
};

} // namespace ulpgauge
