// The last step of rewriting a program's tape.
#pragma once

#include <algorithm>
#include <vector>

#include "ulpgauge/measure/program.hpp"

namespace ulpgauge {

/// `draft` names nodes of `builder` in its `computed` and its `tests`. This gives it their tape.
inline Program finish_program(const TapeBuilder& builder, Program draft) {
  const auto for_each_node = [&](auto visit) {
    std::ranges::for_each(draft.computed, visit);
    for (Program::Test& test : draft.tests) {
      std::ranges::for_each(test.required, visit);
      for (Program::Term& term : test.terms) {
        visit(term.deviation);
        visit(term.unit);
        std::ranges::for_each(term.watched, visit);
      }
    }
  };
  std::vector<Node> outputs;
  for_each_node([&](Node node) { outputs.push_back(node); });
  draft.tape = builder.finish(outputs);
  auto next = draft.tape.outputs.begin();
  for_each_node([&](Node& node) { node = *next++; });
  return draft;
}

} // namespace ulpgauge
