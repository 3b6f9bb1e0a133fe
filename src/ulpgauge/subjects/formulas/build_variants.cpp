#include "ulpgauge/kernels/build_variants.hpp"

#include <array>

#include "ulpgauge/subjects/formulas/formulas.hpp"

namespace ulpgauge {
namespace {

using Four = Vec4<Traced>;
using Dot = Traced (*)(const Four&, const Four&);

struct Build {
  const char* name;
  const char* summary;
  Dot dot;
};

constexpr std::array<Build, 3> builds{{{"fma", "with fused multiply-adds", dot_fma<Traced, 4>},
                                       {"pairwise", "summed in pairs", dot_pairwise<Traced>},
                                       {"reversed", "summed backwards", dot_reversed<Traced, 4>}}};

std::vector<Traced> matrix_product(ColumnReader<Traced> in, Dot dot) {
  const auto a = in.matrix<4>();
  const auto b = in.matrix<4>();
  std::vector<Traced> out;
  for (const Four& row : a) {
    for (std::size_t c = 0; c < 4; ++c) {
      out.push_back(dot(row, column(b, c)));
    }
  }
  return out;
}

std::vector<Traced> matrix_times_column(ColumnReader<Traced> in, Dot dot) {
  const auto a = in.matrix<4>();
  const Four v = in.vector<4>();
  return {dot(a[0], v), dot(a[1], v), dot(a[2], v), dot(a[3], v)};
}

std::vector<Traced> quaternion_product(ColumnReader<Traced> in, Dot dot) {
  const Four a = in.vector<4>();
  const auto [w, x, y, z] = in.quaternion();
  return {dot(a, {w, -x, -y, -z}), dot(a, {x, w, z, -y}), dot(a, {y, -z, w, x}),
          dot(a, {z, y, -x, w})};
}

/// Only the subject changes: the meaning, the bases and the tolerance are the plain kernel's.
void add_variants(std::vector<Kernel>& kernels, const Kernel& plain,
                  std::vector<Traced> (*formula)(ColumnReader<Traced>, Dot)) {
  for (const Build& build : builds) {
    Kernel& kernel = kernels.emplace_back(plain);
    kernel.name = plain.name + "_" + build.name;
    kernel.summary = plain.summary + ", " + build.summary;
    kernel.subject =
        trace(plain.subject.tape().input_count, [&](const std::vector<Traced>& columns) {
          return formula(ColumnReader(columns), build.dot);
        });
  }
}

} // namespace

std::vector<Kernel> build_variant_kernels() {
  std::vector<Kernel> kernels;
  add_variants(kernels, mat4_product_kernel(), matrix_product);
  add_variants(kernels, mat4_column_kernel(), matrix_times_column);
  add_variants(kernels, quat_product_kernel(), quaternion_product);
  return kernels;
}

} // namespace ulpgauge
