// Running a kernel on the traced scalar, to get its tape.
#pragma once

#include <cstddef>

#include "ulpgauge/support/map_vector.hpp"
#include "ulpgauge/tape/builder.hpp"
#include "ulpgauge/tape/traced.hpp"

namespace ulpgauge {

/// Directs this thread's traced operations to a builder while the scope lives.
class TraceScope {
public:
  explicit TraceScope(TapeBuilder& builder);
  ~TraceScope();
  TraceScope(const TraceScope&) = delete;
  TraceScope& operator=(const TraceScope&) = delete;

  /// Throws std::logic_error outside any scope.
  static TapeBuilder& builder();

private:
  TapeBuilder* outer_;
};

/// `binade_of` of kernels/rotations/accurate.hpp, for the tracer.
template <Rounding R> BasicTraced<R> binade_of(BasicTraced<R> x) {
  return BasicTraced<R>::of(TraceScope::builder().apply(Op::ulp_base, R, x.node()));
}

/// The tape of `body`, which maps a vector of `input_count` Ts to a range of traced scalars.
template <class T = Traced, class Body> Tape trace(std::size_t input_count, Body body) {
  TapeBuilder builder;
  const TraceScope scope(builder);
  auto inputs = map_vector(builder.inputs(input_count), [](Node node) { return T::of(node); });
  auto outputs = map_vector(body(inputs), [](const auto& output) { return output.node(); });
  return builder.finish(outputs);
}

} // namespace ulpgauge
