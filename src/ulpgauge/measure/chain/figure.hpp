// A figure: the part of a rig, in one pose, that one sample is about.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "ulpgauge/kernels/linear.hpp"
#include "ulpgauge/number/rounded.hpp"

namespace ulpgauge::chain {

/// What is measured: the last link's world translation or linear part, the first slot's matrix, or
/// the vertex.
enum class Target : std::uint8_t { translation, linear, slot, vertex };

/// Its matrices are affine.
template <class T> struct Figure {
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
};

/// Where figures come from. Its functions are called from several threads at once.
class FigureSource {
public:
  virtual ~FigureSource() = default;

  /// Fills an empty figure from the kernel's inputs. A SoftFloat has the thread's format.
  virtual void build(std::span<const double> inputs, Figure<float>& figure) const = 0;
  virtual void build(std::span<const double> inputs, Figure<SoftFloat>& figure) const = 0;
};

} // namespace ulpgauge::chain
