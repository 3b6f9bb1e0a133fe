// The kernels that fit on a tape, by family. subjects/registry.hpp adds those with loops.
#pragma once

#include <vector>

#include "ulpgauge/model/kernel.hpp"

namespace ulpgauge {

std::vector<Kernel> dynamics_kernels();
std::vector<Kernel> frame_kernels();
std::vector<Kernel> transform_kernels();
/// Pairs of a textbook formula and its stable twin.
std::vector<Kernel> rotation_kernels();
/// Sums of products as other builds evaluate them: with FMA, and in other orders.
std::vector<Kernel> build_variant_kernels();

inline Group quaternion_group(const std::string& name) {
  return vector_group(name, "wxyz", Role::quaternion);
}

/// The entries that others are built from.
Kernel rk4_step_kernel();
Kernel quat_product_kernel();
Kernel mat4_product_kernel();
Kernel mat4_column_kernel();

} // namespace ulpgauge
