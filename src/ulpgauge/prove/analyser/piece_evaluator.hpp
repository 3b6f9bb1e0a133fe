// Bounds the pieces of a branch and bound (maximise.cpp), measures where and in which arithmetic
// to go on with them, and counts the work.
#pragma once

#include "ulpgauge/prove/analyser/piece.hpp"

namespace ulpgauge::analyser {

class PieceEvaluator {
public:
  /// The ratios and the context must outlive it.
  PieceEvaluator(std::span<Ratio> ratios, const Context& context, CutRule rule)
      : ratios_(ratios), context_(&context), rule_(rule), usual_(ratios.size()) {}

  /// Sets its bound and its number, and shrinks it toward the invariant.
  void bound(Piece& piece);
  /// Bounds one point of it. No box around a point gets a bound below the point's own.
  Estimate bound_at_a_point(const Piece& piece);
  /// Whether affine forms halve the bound at one point of it. Along a recurrence intervals grow
  /// even from a point, and then no cut helps them.
  bool needs_affine_forms(const Piece& piece);
  /// Gives the piece affine forms if they remove most of what its bound has above that of a point,
  /// and else intervals. Says whether that is a change.
  bool choose_arithmetic(Piece& piece);
  /// Measures how far the bound falls when each side shrinks to either of two points.
  void measure_sensitivities(Piece& piece);
  /// For a piece with an obstacle: the least cut of the sides at whose middle that is gone, or else
  /// of all sides.
  std::optional<std::size_t> side_to_clear(Piece& piece);

  /// Whether MPFR or affine forms make it dear, or the edge of a condition has to be followed.
  [[nodiscard]] bool is_dear(const Piece& piece) const;
  /// The largest bound of a single point so far.
  [[nodiscard]] double point_bound() const { return point_bound_; }
  [[nodiscard]] std::uint64_t boxes() const { return boxes_; }
  /// In operations on intervals.
  [[nodiscard]] std::uint64_t work() const { return work_; }

private:
  void load(const Piece& piece);
  void load_point(const Piece& piece);
  Estimate evaluate(const Piece& piece, decltype(&Ratio::over) method = &Ratio::over);

  std::span<Ratio> ratios_;
  const Context* context_;
  CutRule rule_;
  /// For each ratio and each side.
  std::vector<std::vector<UsualSensitivity>> usual_;
  Box box_;
  double point_bound_ = 0;
  std::uint64_t boxes_ = 0;
  std::uint64_t work_ = 0;
};

} // namespace ulpgauge::analyser
