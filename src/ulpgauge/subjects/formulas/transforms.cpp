#include "ulpgauge/kernels/transforms/bases.hpp"
#include "ulpgauge/subjects/formulas/formulas.hpp"

namespace ulpgauge {
namespace {

using Matrix = Mat4<Traced>;

constexpr const char* matrix_conventions =
    "Matrices act on columns, column 3 is the translation, and a01 is row 0, column 1.";

Group transform(const std::string& name) { return matrix_group(name, 4, Role::transform); }

/// What the kernels of two matrices have in common.
Signature pair_signature(const std::string& name, const std::string& summary) {
  const auto last_column = [](const Matrix& a, const Matrix& b) {
    return column_operand(absolute(a), column(b, 3));
  };
  return {
      .name = name,
      .summary = summary,
      .conventions = matrix_conventions,
      .default_format = Format::binary32(),
      .inputs = {transform("a"), transform("b")},
      .rounded_bases = {{"product_operand", trace_formula(product_operand<Traced>)},
                        {"translation_composition", trace_formula(translation_composition<Traced>)},
                        {"column_operand", trace_formula(+last_column)}}};
}

Kernel mat4_link_kernel() {
  Kernel kernel{pair_signature("mat4_link", "The translation of a * b, where b33 is taken as 1")};
  kernel.outputs = {vector_group("out", "xyz")};
  kernel.default_base = "translation_composition";
  kernel.default_ulps = 3.000001;
  kernel.define(trace_formula(+[](const Matrix& a, const Matrix& b) {
    const Vec4<Traced> translation = multiply(a, Vec4<Traced>{b[0][3], b[1][3], b[2][3], 1});
    return std::array{translation[0], translation[1], translation[2]};
  }));
  return kernel;
}

Kernel mat4_bases_kernel() {
  Kernel kernel{pair_signature("mat4_bases", "The tolerance bases of a matrix pair, in binary64")};
  for (const std::string name : {"product_operand", "translation_composition", "column_operand",
                                 "matrix_magnitude", "residual"}) {
    kernel.outputs.push_back(scalar_group("out_" + name));
  }
  kernel.default_base = "abs(out) + tiny";
  kernel.default_ulps = 4;
  kernel.define(trace_formula(+[](const Matrix& a, const Matrix& b) {
    return std::array{product_operand(a, b), translation_composition(a, b),
                      column_operand(absolute(a), column(b, 3)), matrix_magnitude(a),
                      residual(a, b)};
  }));
  return kernel;
}

} // namespace

Kernel mat4_product_kernel() {
  Kernel kernel{pair_signature("mat4_product", "The product of two 4x4 matrices")};
  kernel.outputs = {transform("out")};
  kernel.default_base = "abs(a) * abs(b) + tiny";
  kernel.default_ulps = 2.000001;
  kernel.define(trace_formula(+[](const Matrix& a, const Matrix& b) { return multiply(a, b); }));
  return kernel;
}

Kernel mat4_column_kernel() {
  const auto base = [](const Matrix& a, const Vec4<Traced>& v) {
    return column_operand(absolute(a), v);
  };
  Kernel kernel{{.name = "mat4_column",
                 .summary = "A 4x4 matrix times a column",
                 .conventions = matrix_conventions,
                 .default_format = Format::binary32(),
                 .inputs = {transform("a"), vector_group("v", "0123", Role::point)},
                 .outputs = {vector_group("out", "0123", Role::point)},
                 .rounded_bases = {{"column_operand", trace_formula(+base)}},
                 .default_base = "abs(a) * abs(v) + tiny",
                 .default_ulps = 2.000001}};
  kernel.define(
      trace_formula(+[](const Matrix& a, const Vec4<Traced>& v) { return multiply(a, v); }));
  return kernel;
}

std::vector<Kernel> transform_kernels() {
  return {mat4_product_kernel(), mat4_column_kernel(), mat4_link_kernel(), mat4_bases_kernel()};
}

} // namespace ulpgauge
