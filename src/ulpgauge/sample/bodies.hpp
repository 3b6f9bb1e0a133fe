// Transforms and inertia tensors from their parts.
#pragma once

#include <cstddef>

#include "ulpgauge/kernels/linear.hpp"

namespace ulpgauge::population {

/// x -> scale * rotation * x + translation.
template <class T> struct Similarity {
  Mat3<T> rotation;
  T scale;
  Vec3<T> translation;
};

template <class T> Similarity<T> inverse(const Similarity<T>& map) {
  Similarity<T> result{{}, T(1) / map.scale, {}};
  for (std::size_t r = 0; r < 3; ++r) {
    result.rotation[r] = column(map.rotation, r);
    result.translation[r] = -(dot(result.rotation[r], map.translation) / map.scale);
  }
  return result;
}

/// The moments (1 / cond, m, 1) of a body that can exist. As `slack` goes from 0 to 1, m goes from
/// 1 (a rod) down to the least that the order and the triangle inequality allow (a flat plate).
template <class T> Vec3<T> physical_moments(const T& cond, const T& slack) {
  const T least = T(1) / cond;
  return {least, T(1) - slack * min(least, T(1) - least), T(1)};
}

/// size * frame * diag(moments) * frame^T, exactly symmetric.
template <class T>
Mat3<T> inertia_tensor(const Vec3<T>& moments, const T& size, const Mat3<T>& frame) {
  Mat3<T> tensor{};
  for (std::size_t r = 0; r < 3; ++r) {
    const Vec3<T> weighted{frame[r][0] * moments[0], frame[r][1] * moments[1],
                           frame[r][2] * moments[2]};
    for (std::size_t c = r; c < 3; ++c) {
      tensor[r][c] = size * dot(weighted, frame[c]);
      tensor[c][r] = tensor[r][c];
    }
  }
  return tensor;
}

} // namespace ulpgauge::population
