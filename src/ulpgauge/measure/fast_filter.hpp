#pragma once

#include <functional>
#include <memory>
#include <span>

#include "ulpgauge/measure/criterion.hpp"
#include "ulpgauge/number/block.hpp"

namespace ulpgauge {

/// One criterion's error on every lane. A lane with NaN at either end says nothing. Any other
/// promises that the sample counts (it is not excluded), and that lo <= error <= hi.
struct LaneBounds {
  Lanes lo;
  Lanes hi;
};

/// Bounds errors quickly, so that few samples need MPFR. For one thread.
class FastFilter {
public:
  virtual ~FastFilter() = default;
  /// `bounds` has an entry for each criterion.
  virtual void bound(const Block& inputs, std::span<LaneBounds> bounds) = 0;
  /// Another, slower try at the block just bounded, if that left questions open. False if there
  /// is none left; the bounds are then as they were.
  virtual bool refine(const Block& /*inputs*/, std::span<LaneBounds> /*bounds*/) { return false; }
};

/// Gives null for a case that it does not serve.
using FastFilterFactory = std::function<std::unique_ptr<FastFilter>(const Kernel&, const Format&,
                                                                    std::span<const Criterion>)>;

/// The vector tier, for a format that lanes serve and a reference that is a tape or an iteration.
std::unique_ptr<FastFilter> make_ball_filter(const Kernel& kernel, const Format& format,
                                             std::span<const Criterion> criteria);

} // namespace ulpgauge
