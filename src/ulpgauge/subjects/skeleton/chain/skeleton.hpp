// A skeleton: the part of a rig, in one pose, that one sample is about.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "ulpgauge/kernels/transforms/mat4.hpp"
#include "ulpgauge/number/rounded.hpp"

namespace ulpgauge::chain {

/// What is measured: the last link's world translation or linear part, the first slot's matrix, or
/// the vertex.
enum class Target : std::uint8_t { translation, linear, slot, vertex };

/// Its matrices are affine.
template <class T> struct Skeleton {
  struct Link {
    /// An earlier link; ignored where the depth is 0.
    std::size_t parent = 0;
    std::size_t depth = 0;
    Mat4<T> local;
  };
  struct Slot {
    std::size_t link = 0;
    Mat4<T> inverse_bind;
    T weight;
  };

  std::vector<Link> links;
  /// Empty for a translation or a linear part.
  std::vector<Slot> slots;
  Vec3<T> position{};
  /// The uniform scale that the roots had before it was folded in, and that `links` leaves out. It
  /// is set first, for a source that makes its own inverse bind matrices.
  T root_scale = T(1);
};

template <class T> Mat4<T> scale_linear(const Mat4<T>& m, const T& factor) {
  Mat4<T> scaled = scale_rows(m, factor);
  for (std::size_t r = 0; r < 3; ++r) {
    scaled[r][3] = m[r][3];
  }
  return scaled;
}

/// Where skeletons come from. Its functions are called from several threads at once.
class SkeletonSource {
public:
  virtual ~SkeletonSource() = default;

  /// Fills an empty skeleton from the kernel's inputs. A SoftFloat has the thread's format.
  virtual void build(std::span<const double> inputs, Skeleton<float>& skeleton) const = 0;
  virtual void build(std::span<const double> inputs, Skeleton<SoftFloat>& skeleton) const = 0;
};

} // namespace ulpgauge::chain
