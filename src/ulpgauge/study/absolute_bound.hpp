// Both ends of the bracket on a formula's worst absolute error.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "ulpgauge/model/kernel.hpp"
#include "ulpgauge/sample/coordinate.hpp"
#include "ulpgauge/study/results.hpp"

namespace ulpgauge {

struct AbsoluteBound {
  /// Rounded up.
  std::optional<double> bound;
  /// How the bound was reached, or why there is none.
  std::string detail;
  /// Confirmed in MPFR intervals. Empty if the box is unbounded or no input tried had a value.
  std::optional<Witness> worst;
};

/// In the kernel's default format, for a kernel of scalar inputs. The bound covers all of `box`,
/// and the witness also meets `condition`, if there is one.
AbsoluteBound bound_absolute_error(const Kernel& kernel, std::span<const DoubleInterval> box,
                                   const std::optional<Tape>& condition);

/// Throws std::logic_error if the witness's error is certainly above the bound.
void require_consistent(const AbsoluteBound& result, const std::string& name);

} // namespace ulpgauge
