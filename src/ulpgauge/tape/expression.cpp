#include "ulpgauge/tape/expression.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"
#include "ulpgauge/tape/expression_syntax.hpp"
#include "ulpgauge/tape/tensor_algebra.hpp"
#include "ulpgauge/tape/tracer.hpp"

namespace ulpgauge {
namespace {

using expression::Step;

constexpr std::size_t most_instructions = 1U << 22U;

class Compiler {
public:
  Compiler(const Scope& scope, TapeBuilder& builder) : scope_(&scope), builder_(&builder) {
    const TracedExact eps = TracedExact::eps();
    const TracedExact tiny = TracedExact::tiny();
    known_ = {{"eps", {{}, {eps.node()}}},
              {"tiny", {{}, {tiny.node()}}},
              {"huge", {{}, {((2 - eps) * 2 / tiny).node()}}},
              {"pi", {{}, {TracedExact::pi().node()}}}};
  }

  Tensor compile(std::string_view text) {
    std::vector<Tensor> stack;
    for (const Step& step : expression::parse(text)) {
      try {
        execute(step, stack);
      } catch (const InputError& error) {
        expression::refuse(text, step.character, error.what());
      }
    }
    return stack.back();
  }

private:
  void execute(const Step& step, std::vector<Tensor>& stack) {
    switch (step.kind) {
    case Step::Kind::number:
      stack.push_back({{}, {builder_->literal(step.text, Rounding::exact)}});
      break;
    case Step::Kind::name: stack.push_back(look_up(step.text)); break;
    case Step::Kind::power: stack.back() = expression::power(stack.back(), step.text); break;
    case Step::Kind::index: stack.back() = expression::index(stack.back(), step.text); break;
    case Step::Kind::call: {
      Tensor result = expression::call(step.text, std::span(stack).last(step.operands));
      stack.resize(stack.size() - step.operands);
      stack.push_back(std::move(result));
    }
    }
    if (stack.back().nodes.size() > largest_tensor || builder_->size() > most_instructions) {
      throw InputError("the expression is too large");
    }
  }

  Tensor look_up(const std::string& name) {
    // No input hides these two, since the default bases rely on them.
    const bool is_of_format = name == "eps" || name == "tiny";
    if (const auto value = scope_->values.find(name);
        value != scope_->values.end() && !is_of_format) {
      return value->second;
    }
    if (const auto value = known_.find(name); value != known_.end()) {
      return value->second;
    }
    const auto definition = scope_->definitions.find(name);
    if (definition == scope_->definitions.end()) {
      throw InputError(unknown_name("name", name, valid_names()));
    }
    if (std::count(expanding_.begin(), expanding_.end(), name) != 0 ||
        expanding_.size() == expression::deepest_nesting) {
      throw InputError(quote(name) + " is defined through itself, or through too many others");
    }
    expanding_.push_back(name);
    const Tensor value = compile(definition->second);
    expanding_.pop_back();
    return known_[name] = value;
  }

  [[nodiscard]] std::vector<std::string> valid_names() const {
    std::vector<std::string> names;
    const auto add_keys = [&](const auto& map) {
      for (const auto& entry : map) {
        names.push_back(entry.first);
      }
    };
    add_keys(scope_->values);
    add_keys(scope_->definitions);
    add_keys(known_);
    return names;
  }

  static constexpr std::size_t largest_tensor = 256;

  const Scope* scope_;
  TapeBuilder* builder_;
  /// The constants, and the definitions compiled so far.
  std::map<std::string, Tensor> known_;
  std::vector<std::string> expanding_;
};

} // namespace

std::string Shape::describe() const {
  if (columns != 1) {
    return fmt::format("a {}x{} matrix", rows, columns);
  }
  return rows == 1 ? "a scalar" : fmt::format("a vector of {}", rows);
}

Tensor compile_expression(std::string_view text, const Scope& scope, TapeBuilder& builder) {
  const TraceScope tracing(builder);
  return Compiler(scope, builder).compile(text);
}

} // namespace ulpgauge
