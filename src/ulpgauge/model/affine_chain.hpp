#pragma once

#include <cstddef>
#include <string>

namespace ulpgauge {

/// What a subject says of itself if it repeats `pose_child` along affine links and gives part of
/// the last world matrix. The limits hold for every chain of its domain.
struct AffineChain {
  /// The name that expressions have for the corrected base of that part.
  std::string base;
  std::size_t depth = 0;
  /// The most by which a link's linear part lengthens a row, if it is formed without rounding.
  double stretch = 1;
  /// The largest size of a translation.
  double offset = 0;
  /// The largest factor by which the whole chain is rescaled.
  double factor = 1;
};

} // namespace ulpgauge
