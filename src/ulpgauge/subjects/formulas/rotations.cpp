#include <fmt/core.h>

#include "ulpgauge/kernels/rotations/meaning.hpp"
#include "ulpgauge/kernels/rotations/naive.hpp"
#include "ulpgauge/kernels/rotations/stable.hpp"
#include "ulpgauge/subjects/formulas/formulas.hpp"

namespace ulpgauge {
namespace {

namespace stable = rotation;
namespace naive = rotation::naive;
namespace meaning = rotation::meaning;

/// The expression for the quaternion of PREFIX_yaw, PREFIX_pitch and PREFIX_roll.
std::string quaternion_of_angles(std::string_view prefix) {
  return fmt::format("cos({0}_roll/2) * [cos({0}_yaw/2) * cos({0}_pitch/2), -sin({0}_yaw/2) * "
                     "sin({0}_pitch/2), cos({0}_yaw/2) * sin({0}_pitch/2), sin({0}_yaw/2) * "
                     "cos({0}_pitch/2)] + sin({0}_roll/2) * [sin({0}_yaw/2) * sin({0}_pitch/2), "
                     "cos({0}_yaw/2) * cos({0}_pitch/2), sin({0}_yaw/2) * cos({0}_pitch/2), "
                     "-cos({0}_yaw/2) * sin({0}_pitch/2)]",
                     prefix);
}

} // namespace

std::vector<Kernel> rotation_kernels() {
  using T = Traced;
  std::vector<Kernel> all;
  const auto add_pair = [&](auto exact, auto textbook, auto careful, const Signature& signature,
                            const std::string& base = "max(abs(out))") {
    Kernel kernel{signature, trace_formula(careful), without_rounding(trace_formula(exact))};
    kernel.conventions = "Quaternions are Hamilton, scalar first and active, and stand for "
                         "q / norm(q); zero is the identity. Angles are in radians." +
                         (signature.conventions.empty() ? "" : " " + signature.conventions);
    kernel.default_base = base + " + tiny";
    kernel.default_ulps = 8;
    all.push_back(kernel);
    kernel.name += "_naive";
    kernel.stable_twin = signature.name;
    kernel.summary += ", by the textbook formula";
    kernel.subject = trace_formula(textbook);
    all.push_back(std::move(kernel));
  };
  add_pair(meaning::quat_angle<T>, naive::quat_angle<T>, stable::quat_angle<T>,
           {.name = "quat_angle",
            .summary = "The angle between two rotations, in [0, pi]",
            .inputs = {quaternion_group("a"), quaternion_group("b")},
            .outputs = {scalar_group("out_angle", Role::angles)}});
  add_pair(meaning::quat_log<T>, naive::quat_log<T>, stable::quat_log<T>,
           {.name = "quat_log",
            .summary = "The rotation vector of a quaternion",
            .conventions = "Its length is at most pi.",
            .inputs = {quaternion_group("q")},
            .outputs = {vector_group("out", "xyz", Role::rotation_vector)}});
  add_pair(meaning::quat_exp<T>, naive::quat_exp<T>, stable::quat_exp<T>,
           {.name = "quat_exp",
            .summary = "The quaternion of a rotation vector",
            .inputs = {vector_group("r", "xyz", Role::rotation_vector)},
            .outputs = {quaternion_group("out_q")},
            .definitions = {{"part_base", "[max(abs(out)), norm(out[1:4]) * [1, 1, 1]]"}}},
           "part_base + eps * norm(r)");
  // Between opposite directions any perpendicular axis is right, so the base lets the axis be.
  add_pair(meaning::quat_between<T>, naive::quat_between<T>, stable::quat_between<T>,
           {.name = "quat_between",
            .summary = "The shortest rotation from direction a to direction b",
            .conventions =
                "w >= 0. A zero vector gives the identity, and opposite ones a half turn "
                "about (-ay, ax, 0) if |az| < |ax|, and else about (0, -az, ay).",
            .inputs = {vector_group("a", "xyz"), vector_group("b", "xyz")},
            .outputs = {quaternion_group("out_q")},
            .definitions = {{"free_axis", "(out_qw == 0) * [0, 1, 1, 1] / (4 * eps)"}}},
           "max(abs(out)) + free_axis");
  add_pair(meaning::quat_slerp<T>, naive::quat_slerp<T>, stable::quat_slerp<T>,
           {.name = "quat_slerp",
            .summary = "Interpolates from a, at t = 0, to b, at t = 1",
            .conventions = "It goes the short way, and stays on a's side.",
            .inputs = {quaternion_group("a"), quaternion_group("b"), scalar_group("t")},
            .outputs = {quaternion_group("out_q")}},
           "max(abs(out)) * max(1, abs(t))");
  add_pair(meaning::quat_to_euler<T>, naive::quat_to_euler<T>, stable::quat_to_euler<T>,
           {.name = "quat_to_euler",
            .summary = "The intrinsic Z-Y-X angles of a quaternion",
            .conventions = "Yaw and roll are in (-pi, pi]. Exactly at gimbal lock the roll is 0.",
            .inputs = {quaternion_group("q")},
            .outputs = {{"out", {3, 1}, {"out_yaw", "out_pitch", "out_roll"}, Role::angles}},
            .definitions = {{"computed_turn", quaternion_of_angles("computed")},
                            {"exact_turn", quaternion_of_angles("out")},
                            {"rotation_error", "2 * min(norm(computed_turn - exact_turn), "
                                               "norm(computed_turn + exact_turn))"}}});
  add_pair(meaning::quat_to_mrp<T>, naive::quat_to_mrp<T>, stable::quat_to_mrp<T>,
           {.name = "quat_to_mrp",
            .summary = "The modified Rodrigues parameters of a quaternion",
            .conventions = "Their norm is at most 1.",
            .inputs = {quaternion_group("q")},
            .outputs = {vector_group("out_s", "123", Role::mrp)}});
  add_pair(stable::matrix_to_quat<T>, naive::matrix_to_quat<T>, stable::matrix_to_quat<T>,
           {.name = "matrix_to_quat",
            .summary = "The quaternion of a rotation matrix",
            .conventions = "The matrix acts on columns, and w >= 0. For a matrix that is "
                           "not quite a rotation, the pivoted formula is the meaning.",
            .inputs = {matrix_group("m", 3, Role::rotation_matrix)},
            .outputs = {quaternion_group("out_q")}});
  return all;
}

} // namespace ulpgauge
