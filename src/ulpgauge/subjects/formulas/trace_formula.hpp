#pragma once

#include <tuple>
#include <type_traits>

#include "ulpgauge/model/columns.hpp"
#include "ulpgauge/tape/tracer.hpp"

namespace ulpgauge {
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

} // namespace ulpgauge
