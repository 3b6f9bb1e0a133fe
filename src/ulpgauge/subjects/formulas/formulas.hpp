// The kernels that fit on a tape, by family. subjects/registry.hpp adds those with loops.
#pragma once

#include <tuple>
#include <type_traits>
#include <vector>

#include "ulpgauge/model/columns.hpp"
#include "ulpgauge/model/kernel.hpp"
#include "ulpgauge/tape/tracer.hpp"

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

namespace detail {
inline void make_inputs(Traced& x) { x = Traced::of(TraceScope::builder().input()); }
template <class T, std::size_t N> void make_inputs(std::array<T, N>& entries) {
  for (T& entry : entries) {
    make_inputs(entry);
  }
}
inline void make_inputs(Quaternion<Traced>& q) {
  for (Traced* part : {&q.w, &q.x, &q.y, &q.z}) {
    make_inputs(*part);
  }
}
inline void make_inputs(AttitudeState<Traced>& state) {
  make_inputs(state.q);
  make_inputs(state.w);
}
} // namespace detail

/// The tape of a function. Its parameters take the input columns in order, a matrix row by row.
template <class Out, class... In> Tape trace_formula(Out (*formula)(const In&...)) {
  return trace(0, [&](const std::vector<Traced>& /*none*/) {
    std::tuple<In...> arguments;
    std::apply([](In&... argument) { (detail::make_inputs(argument), ...); }, arguments);
    if constexpr (std::is_same_v<Out, Traced> || std::is_same_v<Out, Traced::Wide>) {
      return std::vector{std::apply(formula, arguments)};
    } else {
      return flatten(std::apply(formula, arguments));
    }
  });
}

/// The kernel whose subject is `formula`, and whose meaning is the same without rounding.
template <class Formula> Kernel formula_kernel(Formula formula, const Signature& signature) {
  Kernel kernel{signature};
  kernel.define(trace_formula(formula));
  return kernel;
}

} // namespace ulpgauge
