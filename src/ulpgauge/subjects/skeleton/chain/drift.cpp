#include "ulpgauge/subjects/skeleton/chain/drift.hpp"

#include <cmath>
#include <limits>

#include "ulpgauge/kernels/transforms/chain_base.hpp"

namespace ulpgauge::chain {
namespace {

/// Outweighs the roundings in a radius, and in `stretch`.
constexpr double margin = 1 + 0x1p-44;
/// Centres and radii are zero or above this, so their products with floats never underflow.
constexpr double smallest = 0x1p-500;

double lifted(double radius) { return radius != 0 && radius < smallest ? smallest : radius; }

/// Passes on a NaN in either place.
double larger(double a, double b) { return a < b || std::isnan(b) ? b : a; }

/// A sum of at most ten terms, each within one rounding of its true value.
class Sum {
public:
  void add(double term) {
    value_ += term;
    size_ += std::abs(term);
  }

  /// Adds `term` to `head`, and to this sum exactly what that rounding lost (Knuth's TwoSum).
  void add_loss(double& head, double term) {
    const double sum = head + term;
    const double taken = sum - head;
    add((head - (sum - taken)) + (term - taken));
    head = sum;
  }

  [[nodiscard]] Deviation result() const {
    const double radius = size_ * 0x1p-49;
    if (std::abs(value_) < smallest) {
      return {0, radius + std::abs(value_)};
    }
    return {value_, radius};
  }

private:
  double value_ = 0;
  double size_ = 0;
};

/// One entry of (parent + drift) * local - product. A product of two floats is an exact double.
template <bool IsTranslation>
Deviation entry_drift(const Vec4<double>& drift, const Vec4<double>& parent,
                      const Vec4<double>& local, double product) {
  Sum sum;
  double head = parent[0] * local[0];
  sum.add_loss(head, parent[1] * local[1]);
  sum.add_loss(head, parent[2] * local[2]);
  if constexpr (IsTranslation) {
    sum.add_loss(head, parent[3]);
    sum.add(drift[3]);
  }
  sum.add(head - product);
  sum.add(drift[0] * local[0]);
  sum.add(drift[1] * local[1]);
  sum.add(drift[2] * local[2]);
  return sum.result();
}

} // namespace

DoubleInterval Deviation::magnitude() const {
  const double size = std::abs(centre);
  if (!std::isfinite(size + radius)) {
    return {0, std::numeric_limits<double>::infinity()};
  }
  if (radius == 0) {
    return {size, size};
  }
  return {max(0.0, (size - radius) * (1 - 0x1p-51)), (size + radius) * (1 + 0x1p-51)};
}

Drift extend_drift(const Drift& drift, const Mat4<float>& parent, const Mat4<float>& local,
                   const Mat4<float>& product) {
  const Mat4<double> columns{widen(column(local, 0)), widen(column(local, 1)),
                             widen(column(local, 2)), widen(column(local, 3))};
  Drift next;
  for (std::size_t r = 0; r < 3; ++r) {
    const Vec4<double> row = widen(parent[r]);
    double row_radius = 0;
    for (std::size_t c = 0; c < 3; ++c) {
      const Deviation entry = entry_drift<false>(drift.centre[r], row, columns[c], product[r][c]);
      next.centre[r][c] = entry.centre;
      row_radius += entry.radius;
    }
    const Deviation entry = entry_drift<true>(drift.centre[r], row, columns[3], product[r][3]);
    next.centre[r][3] = entry.centre;
    next.linear_radius = larger(next.linear_radius, row_radius);
    next.translation_radius = larger(next.translation_radius, entry.radius);
  }
  const double offset = norm(Vec3<double>{columns[3][0], columns[3][1], columns[3][2]});
  next.linear_radius = lifted((next.linear_radius + drift.linear_radius * stretch(local)) * margin);
  next.translation_radius = lifted(
      (next.translation_radius + drift.translation_radius + drift.linear_radius * offset) * margin);
  return next;
}

VertexDrift::VertexDrift(const Vec3<float>& position)
    : point_{position[0], position[1], position[2], 1},
      reach_(norm(Vec3<double>{position[0], position[1], position[2]})) {}

void VertexDrift::add(const Mat4<float>& slot, const Drift& drift, float weight) {
  const Vec4<double> sizes = absolute(point_);
  for (std::size_t r = 0; r < 3; ++r) {
    const Vec4<double>& off = drift.centre[r];
    const Vec4<double> row{slot[r][0] + off[0], slot[r][1] + off[1], slot[r][2] + off[2],
                           slot[r][3] + off[3]};
    exact_[r] += weight * dot(row, point_);
    terms_[r] += weight * dot(absolute(row), sizes);
  }
  inherited_ += weight * (drift.translation_radius + drift.linear_radius * reach_);
  count_ += 1;
}

Deviation VertexDrift::against(const Vec3<float>& computed, std::size_t row) const {
  const double centre = exact_[row] - computed[row];
  // A term has passed through at most count + 5 roundings, and the centre through one more.
  const double rounding = ((count_ + 6) * terms_[row] + std::abs(centre)) * 0x1p-53;
  return {centre, (rounding + inherited_) * (1 + 0x1p-30)};
}

} // namespace ulpgauge::chain
