// World matrices, skin slots and skinned vertices, each with animsmith's base and with the
// corrected one. All matrices are affine.
//
// Guaranteed while the values are finite: no entry of a result is further from its exact value
// than chain_error_bound of its corrected base. animsmith's bases guarantee nothing past one link.
#pragma once

#include <cstddef>

#include "ulpgauge/kernels/transforms/chain_base.hpp"

namespace ulpgauge {

/// Translation * rotation * scale. The quaternion (x, y, z, w) is taken as it is, as engines do.
template <class T>
Mat4<T> compose_transform(const Vec3<T>& translation, const Vec4<T>& rotation,
                          const Vec3<T>& scale) {
  const auto& [x, y, z, w] = rotation;
  const T zero(0);
  const T one(1);
  const T two(2);
  const Mat3<T> turn{{{one - two * (y * y + z * z), two * (x * y - w * z), two * (x * z + w * y)},
                      {two * (x * y + w * z), one - two * (x * x + z * z), two * (y * z - w * x)},
                      {two * (x * z - w * y), two * (y * z + w * x), one - two * (x * x + y * y)}}};
  const auto row = [&](std::size_t r) {
    return Vec4<T>{turn[r][0] * scale[0], turn[r][1] * scale[1], turn[r][2] * scale[2],
                   translation[r]};
  };
  return {row(0), row(1), row(2), Vec4<T>{zero, zero, zero, one}};
}

/// A node in one pose. A root is PosedJoint{local}.
template <class T> struct PosedJoint {
  Mat4<T> world;
  Wide<T> chain_base = Wide<T>(0.0);
  ChainBase<Wide<T>> corrected;
};

template <class T> PosedJoint<T> pose_child(const PosedJoint<T>& parent, const Mat4<T>& local) {
  return {multiply(parent.world, local),
          parent.chain_base + translation_composition(parent.world, local),
          extend_chain(parent.corrected, parent.world, local)};
}

/// A joint's world matrix times its inverse bind matrix.
template <class T> struct PosedSlot {
  Mat4<T> matrix;
  /// Kept because it serves every vertex of the slot.
  Mat4<T> absolute_matrix;
  Wide<T> base;
  /// The inverse bind matrix is one more link of the chain.
  ChainBase<Wide<T>> corrected;

  /// One base for all the entries.
  [[nodiscard]] Wide<T> corrected_base() const {
    return max(corrected.linear, corrected.translation);
  }
};

template <class T> PosedSlot<T> pose_slot(const PosedJoint<T>& joint, const Mat4<T>& inverse_bind) {
  const Mat4<T> matrix = multiply(joint.world, inverse_bind);
  return {matrix, absolute(matrix),
          max(product_operand(joint.world, inverse_bind), joint.chain_base),
          extend_chain(joint.corrected, joint.world, inverse_bind)};
}

/// The sum of weight * (slot matrix * position), in the order in which the slots are added. The
/// weights are taken as they are: they must not be negative, and need not sum to 1.
template <class T> class SkinnedVertex {
  using W = Wide<T>;

public:
  explicit SkinnedVertex(const Vec3<T>& position)
      : point_{position[0], position[1], position[2], T(1)},
        reach_(norm(Vec3<W>{widen(position[0]), widen(position[1]), widen(position[2])})) {}

  void add(const PosedSlot<T>& slot, const T& weight) {
    for (std::size_t r = 0; r < 3; ++r) {
      sum_[r] = sum_[r] + weight * dot(slot.matrix[r], point_);
    }
    const W share = widen(weight);
    const W operand = column_operand(slot.absolute_matrix, point_);
    count_ = count_ + W(1.0);
    weights_ = weights_ + share;
    operands_ = operands_ + share * operand;
    bases_ = bases_ + share * max(operand, slot.base);
    inherited_ = inherited_ + share * (slot.corrected.translation + slot.corrected.linear * reach_);
  }

  [[nodiscard]] const Vec3<T>& position() const { return sum_; }
  /// animsmith's: the weighted mean of the larger of column_operand and the slot's base.
  [[nodiscard]] W base() const { return bases_ / weights_; }
  /// The weighted mean of column_operand alone.
  [[nodiscard]] W operand() const { return operands_ / weights_; }

  /// With n slots, a term passes through at most n + 4 roundings, which cost it less than
  /// (n + 4) / 4 of its operand in units of 3 eps while n * eps <= 1/2. Products that underflow
  /// lose half a subnormal step each. The margin outweighs the roundings of the base itself.
  [[nodiscard]] W corrected_base() const {
    const W underflow = widen(Constants<T>::tiny()) * (weights_ + weights_ + count_);
    return (inherited_ + operands_ * (count_ + W(4.0)) * W(0.25) + underflow) * W(1 + 0x1p-30);
  }

private:
  Vec4<T> point_;
  W reach_;
  Vec3<T> sum_{T(0), T(0), T(0)};
  W count_ = W(0.0);
  W weights_ = W(0.0);
  W operands_ = W(0.0);
  W bases_ = W(0.0);
  W inherited_ = W(0.0);
};

} // namespace ulpgauge
