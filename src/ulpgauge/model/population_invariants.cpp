// A sample is near an ideal member, which real arithmetic would give. Call a quaternion, an MRP, or
// a row or a column of a matrix a *vector*, and the ideal member's length, scale or largest moment
// its *size*. No ideal vector is longer than the size.
//
// The recipe works in binary64 or wider, so with u = 2^-53 its errors are at most these, in units
// of the size. Lengths are Euclidean, and each figure is rounded up past the terms in u^2.
//
//   on_half_circle    4 u    from the point that its computed tangent gives, which is on the circle
//   on_circle        11 u    twice 3.5 u, and 3 u for the complex square
//   rotation         13 u    and 2.5 u for a root and a product; `direction`, scaled, has 15 u
//   mrp_of_unit      29 u    13 u in the numerator, 13 u in a divisor of at least 1, 2 u to round
//   matrix_of_unit  101 u    an entry has 4 * 13 u from the quaternion, and 5 u to round
//   a similarity    105 u    two more roundings in each entry
//   inertia_tensor  373 u    an entry has 2 * 101 u from the frame, 9 u to round, and 3 u from a
//                            clamp to ends that were computed in doubles
//
// Other clamps move an entry toward its ideal value. Rounding to the column's format, which never
// flushes, then moves a vector by 2^-precision of its length, or each entry by half the smallest
// subnormal.
#include "ulpgauge/model/population_invariants.hpp"

#include "ulpgauge/kernels/linear.hpp"
#include "ulpgauge/number/round_outward.hpp"

namespace ulpgauge::population {
namespace {

using Columns = std::vector<TracedExact>;
using Matrix = Mat3<TracedExact>;

/// 512 u. It is above 373 u (1 + 2^-precision), at any precision.
constexpr double recipe_error = 0x1p-44;
/// Far more than the recipe's few underflows can add up to.
constexpr double recipe_underflow = 0x1p-1022;
constexpr int working_precision = 64;

Interval power(const Interval& x, int degree) { return degree == 1 ? x : x * power(x, degree - 1); }

Matrix matrix_at(const Columns& columns, std::size_t first, std::size_t stride) {
  Matrix matrix;
  for (std::size_t k = 0; k < 9; ++k) {
    matrix[k / 3][k % 3] = columns[first + k / 3 * stride + k % 3];
  }
  return matrix;
}

/// Of the two rows and columns that are not the k-th.
TracedExact principal_minor(const Matrix& m, std::size_t k) {
  const std::size_t i = (k + 1) % 3;
  const std::size_t j = (k + 2) % 3;
  return m[i][i] * m[j][j] - m[i][j] * m[j][i];
}

/// Writes the conditions on one group.
class Guarantor {
public:
  Guarantor(RecipeWriter& writer, std::size_t first, DoubleInterval sizes)
      : writer_(&writer), format_(writer.format_of(first)), sizes_(sizes) {}

  /// `test` maps all the kernel's columns to a condition.
  template <class Test> void condition(Test test) {
    writer_->guarantee(trace<TracedExact>(writer_->column_count(), [&](const Columns& columns) {
      return std::array{TracedExact::of(test(columns).node)};
    }));
  }

  /// Likewise for a quantity. An infinite end says nothing.
  template <class Quantity> void within(Quantity quantity, DoubleInterval range) {
    if (range.lo > -infinity) {
      condition([&](const Columns& columns) { return range.lo <= quantity(columns); });
    }
    if (range.hi < infinity) {
      condition([&](const Columns& columns) { return quantity(columns) <= range.hi; });
    }
  }

  /// Of a quantity that is linear in each of `degree` vectors, and at most `gain` times the product
  /// of their lengths. `ideal` holds its values at size 1, and does not lie below zero.
  [[nodiscard]] DoubleInterval range(const Interval& ideal, int degree, double gain = 1) const {
    const auto at = [&](double least, double most) {
      const Real slack = ((power(error_at(least) + 1, degree) - 1) * gain).upper();
      return round_outward(power(Interval(least, most), degree) *
                           (ideal + Interval(-slack, slack)));
    };
    return {sizes_.lo > 0 ? at(sizes_.lo, sizes_.hi).lo : -infinity, at(sizes_.hi, sizes_.hi).hi};
  }

private:
  /// How far a vector of up to four entries is from its ideal, in units of a size that is at least
  /// `size`.
  [[nodiscard]] Interval error_at(double size) const {
    const Interval subnormal(Real::power_of_two(format_.emin - format_.precision + 1));
    return Interval(Real::power_of_two(-format_.precision)) + recipe_error +
           (subnormal + recipe_underflow) / size;
  }

  PrecisionScope precision_{working_precision};
  RecipeWriter* writer_;
  Format format_;
  DoubleInterval sizes_;
};

/// That sign * (tensor - shift) has no negative eigenvalue, by its principal minors. The box has
/// those of order 1.
void guarantee_semidefinite(Guarantor& guarantor, std::size_t first, double shift, double sign) {
  if (!std::isfinite(shift)) {
    return;
  }
  const auto shifted = [&](const Columns& columns) {
    Matrix matrix = matrix_at(columns, first, 3);
    for (std::size_t k = 0; k < 3; ++k) {
      matrix[k][k] -= shift;
    }
    return matrix;
  };
  for (std::size_t k = 0; k < 3; ++k) {
    guarantor.within([&](const Columns& x) { return principal_minor(shifted(x), k); },
                     {0, infinity});
  }
  guarantor.within([&](const Columns& x) { return determinant(shifted(x)); },
                   sign > 0 ? DoubleInterval{0, infinity} : DoubleInterval{-infinity, 0});
}

} // namespace

void guarantee_length(RecipeWriter& writer, std::size_t first, std::size_t count,
                      DoubleInterval lengths) {
  const auto squared_length = [&](const Columns& x) {
    TracedExact sum = x[first] * x[first];
    for (std::size_t k = first + 1; k < first + count; ++k) {
      sum += x[k] * x[k];
    }
    return sum;
  };
  Guarantor guarantor(writer, first, lengths);
  guarantor.within(squared_length, guarantor.range(1, 2));
}

void guarantee_similarity(RecipeWriter& writer, std::size_t first, std::size_t stride,
                          DoubleInterval scales) {
  Guarantor guarantor(writer, first, scales);
  const auto matrix = [&](const Columns& x) { return matrix_at(x, first, stride); };
  for (std::size_t i = 0; i < 3; ++i) {
    for (std::size_t j = i; j < 3; ++j) {
      const DoubleInterval range = guarantor.range(i == j ? 1 : 0, 2);
      guarantor.within([&](const Columns& x) { return dot(matrix(x)[i], matrix(x)[j]); }, range);
      guarantor.within(
          [&](const Columns& x) { return dot(column(matrix(x), i), column(matrix(x), j)); }, range);
    }
  }
  // By Hadamard's inequality a determinant is at most the product of its rows' lengths.
  guarantor.within([&](const Columns& x) { return determinant(matrix(x)); }, guarantor.range(1, 3));
}

void guarantee_tensor(RecipeWriter& writer, std::size_t first, DoubleInterval sizes,
                      DoubleInterval conds, std::string_view shape) {
  Guarantor guarantor(writer, first, sizes);
  // The ideal moments are (least, middle, 1). Each quantity below is at its lowest for the first
  // pair, since the sum and the product of m and max(m, 1 - m) rise with m.
  const std::array least{1 / Interval(conds.hi), 1 / Interval(conds.lo)};
  std::array middle = shape == "needle" ? least : std::array{Interval(1), Interval(1)};
  if (shape == "physical") {
    middle[0] = max(least[0], 1 - least[0]);
  }
  const Interval product = hull(least[0] * middle[0], least[1] * middle[1]);
  const Interval sum = hull(least[0] + middle[0], least[1] + middle[1]);

  const auto tensor = [&](const Columns& x) { return matrix_at(x, first, 3); };
  for (std::size_t k = 0; k < 3; ++k) {
    guarantor.condition(
        [&](const Columns& x) { return tensor(x)[k][(k + 1) % 3] == tensor(x)[(k + 1) % 3][k]; });
    // It is on the diagonal of the adjugate, whose eigenvalues are the products of two moments.
    guarantor.within([&](const Columns& x) { return principal_minor(tensor(x), k); },
                     guarantor.range(hull(product, middle[1]), 2));
  }
  guarantor.within([&](const Columns& x) { return x[first] + x[first + 4] + x[first + 8]; },
                   guarantor.range(sum + 1, 1, 3));
  guarantor.within([&](const Columns& x) { return determinant(tensor(x)); },
                   guarantor.range(product, 3));
  // No eigenvalue moves by more than the error's norm, which is below twice that of its worst row.
  const DoubleInterval moments = guarantor.range(hull(least[0], 1), 1, 2);
  guarantee_semidefinite(guarantor, first, moments.lo, 1);
  guarantee_semidefinite(guarantor, first, moments.hi, -1);
}

} // namespace ulpgauge::population
