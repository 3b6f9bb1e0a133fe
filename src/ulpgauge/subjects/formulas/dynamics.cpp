#include "ulpgauge/kernels/dynamics/inertia.hpp"
#include "ulpgauge/kernels/dynamics/rigid_body.hpp"
#include "ulpgauge/model/columns.hpp"
#include "ulpgauge/subjects/formulas/formulas.hpp"
#include "ulpgauge/tape/tracer.hpp"

namespace ulpgauge {
namespace {

constexpr const char* quaternion_conventions =
    "Quaternions are Hamilton, scalar first, and turn body vectors into inertial ones.";

Group inertia() { return matrix_group("i", 3, Role::inertia); }

Group quaternion(const std::string& name) { return vector_group(name, "wxyz", Role::quaternion); }

Kernel inertia_solve_kernel() {
  Kernel kernel{{.name = "inertia_solve",
                 .summary = "Solves I x = b by Cramer's rule",
                 .conventions = "The tensor is taken as given.",
                 .inputs = {inertia(), vector_group("b", "xyz")},
                 .outputs = {vector_group("out", "xyz")},
                 .default_base = "cond(i) * norm(out) + tiny",
                 .default_ulps = 8}};
  kernel.define(trace(12, [](const std::vector<Traced>& columns) {
    ColumnReader in(columns);
    const auto tensor = in.matrix<3>();
    return solve(tensor, in.vector<3>());
  }));
  return kernel;
}

Kernel inertia_check_kernel() {
  Kernel kernel{{.name = "inertia_check",
                 .summary = "1 if the leading minors call a tensor positive definite, and else 0",
                 .conventions = "The tensor is symmetrised first.",
                 .inputs = {inertia()},
                 .outputs = {scalar_group("out_accepted")},
                 .default_base = "1",
                 .default_ulps = 0}};
  kernel.define(trace(9, [](const std::vector<Traced>& columns) {
    const auto minors = leading_minors(symmetrised(ColumnReader(columns).matrix<3>()));
    return std::array{select(all_positive(minors), Traced(1), Traced(0))};
  }));
  return kernel;
}

Kernel euler_equation_kernel() {
  Kernel kernel{{.name = "euler_equation",
                 .summary = "The angular acceleration of a rigid body",
                 .conventions = "The rate w and the torque t are in the body frame.",
                 .inputs = {inertia(), vector_group("w", "xyz"), vector_group("t", "xyz")},
                 .outputs = {vector_group("out", "xyz")},
                 .default_base =
                     "cond(i) * norm(inv(i)) * (norm(t) + norm(w) * norm(abs(i) * abs(w))) + tiny",
                 .default_ulps = 8}};
  kernel.define(trace(15, [](const std::vector<Traced>& columns) {
    ColumnReader in(columns);
    const auto tensor = in.matrix<3>();
    const auto w = in.vector<3>();
    return angular_acceleration(tensor, w, in.vector<3>());
  }));
  return kernel;
}

Kernel quat_rotate_kernel() {
  Kernel kernel{{.name = "quat_rotate",
                 .summary = "Rotates a vector by the matrix of a normalised quaternion",
                 .conventions = quaternion_conventions,
                 .inputs = {quaternion("q"), vector_group("v", "xyz")},
                 .outputs = {vector_group("out", "xyz")},
                 .default_base = "norm(v) + tiny",
                 .default_ulps = 16}};
  kernel.define(trace(7, [](const std::vector<Traced>& columns) {
    ColumnReader in(columns);
    const auto q = in.quaternion();
    return rotate(q, in.vector<3>());
  }));
  return kernel;
}

Kernel quat_normalise_kernel() {
  Kernel kernel{{.name = "quat_normalise",
                 .summary = "Divides a quaternion by its norm; zero gives the identity",
                 .conventions = quaternion_conventions,
                 .inputs = {quaternion("q")},
                 .outputs = {quaternion("out_q")},
                 .default_base = "1",
                 .default_ulps = 2.1}};
  kernel.define(trace(4, [](const std::vector<Traced>& columns) {
    return flatten(normalise(ColumnReader(columns).quaternion()));
  }));
  return kernel;
}

} // namespace

Kernel quat_product_kernel() {
  Kernel kernel{{.name = "quat_product",
                 .summary = "The product of two quaternions",
                 .conventions = quaternion_conventions,
                 .inputs = {quaternion("a"), quaternion("b")},
                 .outputs = {quaternion("out_q")},
                 .default_base = "norm(a) * norm(b) + tiny",
                 .default_ulps = 2.1}};
  kernel.define(trace(8, [](const std::vector<Traced>& columns) {
    ColumnReader in(columns);
    const auto a = in.quaternion();
    return flatten(multiply(a, in.quaternion()));
  }));
  return kernel;
}

Kernel rk4_step_kernel() {
  Kernel kernel{
      {.name = "rk4_step",
       .summary = "One RK4 step of a rigid body's attitude and rate",
       .conventions = std::string(quaternion_conventions) +
                      " The rate w and the torque t are in the body frame. q is used as given.",
       .inputs = {inertia(), quaternion("q"), vector_group("w", "xyz"), vector_group("t", "xyz"),
                  scalar_group("dt")},
       .outputs = {quaternion("out_q"), vector_group("out_w", "xyz")},
       .definitions = {{"rate_base", "norm(w) + norm(out_w) + abs(dt) * cond(i) * norm(inv(i)) * "
                                     "(norm(t) + norm(w) * norm(abs(i) * abs(w))) + tiny"},
                       {"attitude_base", "1 + abs(dt) * rate_base"},
                       {"step_base", "[attitude_base * [1, 1, 1, 1], rate_base * [1, 1, 1]]"}},
       .default_base = "step_base",
       .default_ulps = 8}};
  kernel.define(trace(20, [](const std::vector<Traced>& columns) {
    ColumnReader in(columns);
    const auto tensor = in.matrix<3>();
    const auto state = in.state();
    const auto torque = in.vector<3>();
    return flatten(rk4_step(tensor, state, torque, in.scalar()));
  }));
  return kernel;
}

std::vector<Kernel> dynamics_kernels() {
  return {inertia_solve_kernel(), inertia_check_kernel(),  euler_equation_kernel(),
          quat_product_kernel(),  quat_normalise_kernel(), quat_rotate_kernel(),
          rk4_step_kernel()};
}

} // namespace ulpgauge
