// An output's largest rounding errors, as linear functions of whole numbers.
//
// While the coordinates move by less than about the square root of eps, every operation is linear
// to within a small part of an ulp. The number of steps that each coordinate moves, and the number
// of ulps that each rounded result moves, are whole numbers, and every rounding error is linear in
// them. So the errors that can occur together are among the points of a lattice.
#pragma once

#include <span>
#include <vector>

#include "ulpgauge/measure/search/guide.hpp"
#include "ulpgauge/measure/search/lattice.hpp"

namespace ulpgauge::searching {

struct RoundingModel {
  /// One dimension: a rounding's error in ulps, or a coordinate's move in steps.
  struct Axis {
    Node node = 0;
    /// The ulp, or the step.
    double unit = 0;
    /// How much one unit can change the result, if no paths to it cancel.
    double influence = 0;
    /// How much it does change the result; 0 where that is no error.
    double weight = 0;
    /// How near to a goal it should be brought. The lattice counts in this.
    double window = 1;
    /// For a sum that drops so few bits that it can be made a tie, the part of an ulp that the last
    /// of them is; otherwise 0.
    double grain = 0;
    /// How far the model is likely to be out, for the roundings that it leaves out.
    double noise = 0;
    /// Where on the axis the lattice's origin is.
    double offset = 0;
    /// Whether it is not an error, but the last bit of the next axis's result, which decides a tie.
    bool is_parity = false;
  };

  /// The roundings from the last on the tape to the first, and then the coordinates. Empty if there
  /// is nothing to choose.
  std::vector<Axis> axes;
  /// The coordinates that the last axes stand for.
  std::vector<std::size_t> moved;
  /// What one step along each axis adds to every axis, in windows.
  std::vector<Lattice::Vector> basis;

  [[nodiscard]] std::size_t first_coordinate() const { return axes.size() - moved.size(); }
};

/// In ulps. The model is no better than this.
constexpr double least_window = 0x1p-8;

/// Around `point`, for the one result of `guide`. A coordinate's window is `reach` of its size.
RoundingModel model_roundings(const Problem& problem, Guide& guide, std::span<const double> point,
                              double reach);

} // namespace ulpgauge::searching
