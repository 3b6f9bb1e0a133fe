#include "ulpgauge/reference/iteration/lohner_set.hpp"

#include <algorithm>
#include <cmath>

namespace ulpgauge {
namespace {

/// A component forgets how it depends on the others if that makes it this many binades narrower.
constexpr long gain_to_forget = 4;

/// Smaller entries, beside a row's largest of about 1, become zero. So no product underflows.
constexpr double negligible = 0x1p-200;

/// The product of a column of `a` with a column of `b`. Both are n by n.
Ball dot_of_columns(std::span<const double> a, std::size_t i, std::span<const double> b,
                    std::size_t j, std::size_t n) {
  double sum = 0;
  double size = 0;
  for (std::size_t row = 0; row < n; ++row) {
    const double term = a[row * n + i] * b[row * n + j];
    sum += term;
    size += std::abs(term);
  }
  return Ball::around_sum(sum, size, static_cast<double>(n));
}

/// Reflects the vector that starts at `x` in the plane normal to `mirror`, whose squared length
/// is 2.
void reflect(double* x, std::size_t stride, std::span<const double> mirror) {
  double projection = 0;
  for (std::size_t k = 0; k < mirror.size(); ++k) {
    projection += mirror[k] * x[k * stride];
  }
  for (std::size_t k = 0; k < mirror.size(); ++k) {
    x[k * stride] -= projection * mirror[k];
  }
}

} // namespace

LohnerSet::LohnerSet(std::size_t dimension)
    : n_(dimension), edges_(n_ * n_), hull_(n_), row_(n_), units_(n_), images_(n_ * n_), slack_(n_),
      frame_(n_ * n_), sides_(n_), mirror_(n_) {}

void LohnerSet::map(std::span<const ScaledBall> jacobian, std::span<const ScaledBall> added,
                    std::span<const ScaledBall> bounds) {
  for (std::size_t i = 0; i < n_; ++i) {
    map_row(i, jacobian.subspan(i * n_, n_), added[i], bounds[i]);
  }
  choose_frame();
  const bool fits = fit_sides();
  for (std::size_t i = 0; i < n_; ++i) {
    for (std::size_t k = 0; k < n_; ++k) {
      ScaledBall& edge = edges_[i * n_ + k];
      if (hull_[i].is_zero()) {
        edge = {};
      } else if (fits && hull_[i].is_finite()) {
        edge = {Ball{frame_[i * n_ + k]} * Ball{sides_[k]}, units_[i]};
      } else {
        edge = i == k ? hull_[i] : ScaledBall();
      }
    }
  }
}

// Each row gets a unit of its own, near its extent. In one unit for all, the frame's rounding
// errors would spill from the large components into the small ones.
void LohnerSet::map_row(std::size_t row, std::span<const ScaledBall> slopes,
                        const ScaledBall& added, const ScaledBall& bound) {
  ScaledBall rest = added;
  ScaledBall& extent = hull_[row];
  extent = added.either_sign();
  for (std::size_t k = 0; k < n_; ++k) {
    ScaledBall image;
    for (std::size_t j = 0; j < n_; ++j) {
      image = image + slopes[j] * edges_[j * n_ + k];
    }
    row_[k] = image;
    extent = extent + image.either_sign();
  }
  if (bound.binade() + gain_to_forget < extent.binade()) {
    extent = rest = bound.either_sign();
    std::ranges::fill(row_, ScaledBall());
  }

  // A row that is zero or unbounded takes no part in the frame.
  const bool counts = !extent.is_zero() && extent.is_finite();
  const long unit = units_[row] = counts ? extent.binade() : 0;
  Ball slack{counts ? rest.in_units_of(unit).magnitude() : 0};
  for (std::size_t k = 0; k < n_; ++k) {
    const Ball image = counts ? row_[k].in_units_of(unit) : Ball();
    const bool is_kept = std::abs(image.mid) >= negligible;
    images_[row * n_ + k] = is_kept ? image.mid : 0;
    slack = slack.widened(is_kept ? image.radius : image.magnitude());
  }
  slack_[row] = slack.magnitude();
}

// Householder's QR, which gives a whole frame even where the images are dependent. The longest
// image that is left comes next. Nothing rests on its accuracy: `fit_sides` measures that.
void LohnerSet::choose_frame() {
  remainder_ = images_;
  for (std::size_t k = 0; k < frame_.size(); ++k) {
    frame_[k] = k % (n_ + 1) == 0 ? 1 : 0;
  }
  for (std::size_t axis = 0; axis + 1 < n_; ++axis) {
    const auto column = [&](std::size_t k) { return &remainder_[axis * n_ + k]; };
    const std::span<double> mirror = std::span(mirror_).subspan(axis);
    std::size_t longest = 0;
    double square = 0;
    for (std::size_t k = 0; k < n_; ++k) {
      double sum = 0;
      for (std::size_t i = 0; i < mirror.size(); ++i) {
        sum += column(k)[i * n_] * column(k)[i * n_];
      }
      if (sum > square) {
        square = sum;
        longest = k;
      }
    }
    if (square < negligible) {
      break;
    }
    const double length = std::copysign(std::sqrt(square), *column(longest));
    const double scale = 1 / std::sqrt(square + length * *column(longest));
    for (std::size_t i = 0; i < mirror.size(); ++i) {
      mirror[i] = (column(longest)[i * n_] + (i == 0 ? length : 0)) * scale;
    }
    for (std::size_t k = 0; k < n_; ++k) {
      reflect(column(k), n_, mirror);
      reflect(&frame_[k * n_ + axis], 1, mirror);
    }
  }
  std::ranges::replace_if(
      frame_, [](double x) { return std::abs(x) < negligible; }, 0);
}

// A member v is Q z, where Q'Q z = Q'v. With S = Q'Q - 1 that is z = Q'v - S z. If no row of |S|
// sums to more than 1/2, then Q has an inverse, and no |z[k]| is above twice the largest of |Q'v|.
bool LohnerSet::fit_sides() {
  double longest = 0;
  for (std::size_t k = 0; k < n_; ++k) {
    Ball side;
    for (std::size_t j = 0; j < n_; ++j) {
      side = side.widened(dot_of_columns(frame_, k, images_, j, n_).magnitude())
                 .widened(std::abs(frame_[j * n_ + k]) * slack_[j]);
    }
    sides_[k] = side.radius;
    longest = std::max(longest, side.radius);
  }
  for (std::size_t k = 0; k < n_; ++k) {
    Ball skew;
    for (std::size_t j = 0; j < n_; ++j) {
      const Ball one{j == k ? 1.0 : 0.0};
      skew = skew.widened((dot_of_columns(frame_, k, frame_, j, n_) - one).magnitude());
    }
    if (!(skew.radius <= 0.5)) {
      return false;
    }
    sides_[k] = Ball{sides_[k], 2 * longest * skew.radius}.magnitude();
  }
  return true;
}

} // namespace ulpgauge
