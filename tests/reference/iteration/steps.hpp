// Steps written as expressions, for the tests and the benchmarks of iterations.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "ulpgauge/reference/iteration/step_map.hpp"
#include "ulpgauge/tape/expression.hpp"

namespace ulpgauge::testing {

/// Assignments that run in order, as a function's body would. Line k is "step:k".
struct WrittenStep {
  /// The first `states` of them are also the outputs, and feed themselves.
  std::vector<std::string> inputs;
  std::size_t states = 0;
  std::vector<std::pair<std::string, std::string>> lines;

  [[nodiscard]] Tape tape() const {
    TapeBuilder builder;
    Scope scope;
    for (const std::string& name : inputs) {
      scope.values[name] = {{}, {builder.input()}};
    }
    std::uint32_t line = 0;
    for (const auto& [name, text] : lines) {
      builder.set_origin("step", ++line);
      scope.values[name] = compile_expression(text, scope, builder);
    }
    std::vector<Node> outputs(states);
    std::transform(inputs.begin(), inputs.begin() + std::ssize(outputs), outputs.begin(),
                   [&](const std::string& name) { return scope.values[name].nodes[0]; });
    return builder.finish(outputs);
  }

  [[nodiscard]] std::vector<std::optional<std::size_t>> feeds() const {
    std::vector<std::optional<std::size_t>> columns(states);
    for (std::size_t k = 0; k < states; ++k) {
      columns[k] = k;
    }
    return columns;
  }

  [[nodiscard]] StepMap map() const { return {tape(), feeds()}; }
};

/// A Kepler orbit by leapfrog: drift, kick, drift.
inline WrittenStep leapfrog() {
  return {{"x", "y", "u", "v", "h"},
          4,
          {{"x", "x + h / 2 * u"},
           {"y", "y + h / 2 * v"},
           {"r2", "x * x + y * y"},
           {"kick", "h / (r2 * sqrt(r2))"},
           {"u", "u - kick * x"},
           {"v", "v - kick * y"},
           {"x", "x + h / 2 * u"},
           {"y", "y + h / 2 * v"}}};
}

/// The Lorenz system with its classical parameters, by RK4.
inline WrittenStep lorenz() {
  const std::string field = "[10 * (p[1] - p[0]), p[0] * (28 - p[2]) - p[1], "
                            "p[0] * p[1] - 8 / 3 * p[2]]";
  return {{"x", "y", "z", "h"},
          3,
          {{"s", "[x, y, z]"},
           {"p", "s"},
           {"k1", field},
           {"p", "s + h / 2 * k1"},
           {"k2", field},
           {"p", "s + h / 2 * k2"},
           {"k3", field},
           {"p", "s + h * k3"},
           {"k4", field},
           {"s", "s + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4)"},
           {"x", "s[0]"},
           {"y", "s[1]"},
           {"z", "s[2]"}}};
}

} // namespace ulpgauge::testing
