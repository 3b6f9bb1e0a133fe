#include "ulpgauge/kernels/dynamics/inertia.hpp"
#include "ulpgauge/kernels/dynamics/rigid_body.hpp"
#include "ulpgauge/subjects/formulas/formulas.hpp"

namespace ulpgauge {
namespace {

constexpr const char* quaternion_conventions =
    "Quaternions are Hamilton, scalar first, and turn body vectors into inertial ones.";

Group inertia() { return matrix_group("i", 3, Role::inertia); }

Kernel inertia_solve_kernel() {
  return formula_kernel(solve<Traced>, {.name = "inertia_solve",
                                        .summary = "Solves I x = b by Cramer's rule",
                                        .conventions = "The tensor is taken as given.",
                                        .inputs = {inertia(), vector_group("b", "xyz")},
                                        .outputs = {vector_group("out", "xyz")},
                                        .default_base = "cond(i) * norm(out) + tiny",
                                        .default_ulps = 8});
}

Kernel inertia_check_kernel() {
  Kernel kernel{{.name = "inertia_check",
                 .summary = "1 if the leading minors call a tensor positive definite, and else 0",
                 .conventions = "The tensor is symmetrised first.",
                 .inputs = {inertia()},
                 .outputs = {scalar_group("out_accepted")},
                 .default_base = "1",
                 .default_ulps = 0}};
  kernel.define(trace_formula(+[](const Mat3<Traced>& tensor) {
    return select(all_positive(leading_minors(symmetrised(tensor))), Traced(1), Traced(0));
  }));
  return kernel;
}

Kernel euler_equation_kernel() {
  return formula_kernel(
      angular_acceleration<Traced>,
      {.name = "euler_equation",
       .summary = "The angular acceleration of a rigid body",
       .conventions = "The rate w and the torque t are in the body frame.",
       .inputs = {inertia(), vector_group("w", "xyz"), vector_group("t", "xyz")},
       .outputs = {vector_group("out", "xyz")},
       .default_base =
           "cond(i) * norm(inv(i)) * (norm(t) + norm(w) * norm(abs(i) * abs(w))) + tiny",
       .default_ulps = 8});
}

Kernel quat_rotate_kernel() {
  return formula_kernel(rotate<Traced>,
                        {.name = "quat_rotate",
                         .summary = "Rotates a vector by the matrix of a normalised quaternion",
                         .conventions = quaternion_conventions,
                         .inputs = {quaternion_group("q"), vector_group("v", "xyz")},
                         .outputs = {vector_group("out", "xyz")},
                         .default_base = "norm(v) + tiny",
                         .default_ulps = 16});
}

Kernel quat_normalise_kernel() {
  return formula_kernel(normalise<Traced>,
                        {.name = "quat_normalise",
                         .summary = "Divides a quaternion by its norm; zero gives the identity",
                         .conventions = quaternion_conventions,
                         .inputs = {quaternion_group("q")},
                         .outputs = {quaternion_group("out_q")},
                         .default_base = "1",
                         .default_ulps = 2.1});
}

} // namespace

Kernel quat_product_kernel() {
  Kernel kernel{{.name = "quat_product",
                 .summary = "The product of two quaternions",
                 .conventions = quaternion_conventions,
                 .inputs = {quaternion_group("a"), quaternion_group("b")},
                 .outputs = {quaternion_group("out_q")},
                 .default_base = "norm(a) * norm(b) + tiny",
                 .default_ulps = 2.1}};
  kernel.define(trace_formula(
      +[](const Quaternion<Traced>& a, const Quaternion<Traced>& b) { return multiply(a, b); }));
  return kernel;
}

Kernel rk4_step_kernel() {
  return formula_kernel(
      rk4_step<Traced>,
      {.name = "rk4_step",
       .summary = "One RK4 step of a rigid body's attitude and rate",
       .conventions = std::string(quaternion_conventions) +
                      " The rate w and the torque t are in the body frame. q is used as given.",
       .inputs = {inertia(), quaternion_group("q"), vector_group("w", "xyz"),
                  vector_group("t", "xyz"), scalar_group("dt")},
       .outputs = {quaternion_group("out_q"), vector_group("out_w", "xyz")},
       .definitions = {{"rate_base", "norm(w) + norm(out_w) + abs(dt) * cond(i) * norm(inv(i)) * "
                                     "(norm(t) + norm(w) * norm(abs(i) * abs(w))) + tiny"},
                       {"attitude_base", "1 + abs(dt) * rate_base"},
                       {"step_base", "[attitude_base * [1, 1, 1, 1], rate_base * [1, 1, 1]]"}},
       .default_base = "step_base",
       .default_ulps = 8});
}

std::vector<Kernel> dynamics_kernels() {
  return {inertia_solve_kernel(), inertia_check_kernel(),  euler_equation_kernel(),
          quat_product_kernel(),  quat_normalise_kernel(), quat_rotate_kernel(),
          rk4_step_kernel()};
}

} // namespace ulpgauge
