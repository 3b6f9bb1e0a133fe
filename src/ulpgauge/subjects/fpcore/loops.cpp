// Bindings, and loops unrolled within their limits.
#include <fmt/core.h>

#include "ulpgauge/subjects/fpcore/translator.hpp"
#include "ulpgauge/support/map_vector.hpp"

namespace ulpgauge::fpcore {
namespace {

/// What a file that has used up its steps still allows each core.
constexpr std::size_t least_steps = 100;
constexpr std::size_t least_loops_and_calls = 2;

bool is_starred(const Datum& form) { return form.head().ends_with('*'); }

/// The items of a list of bindings, each of which has `width` items of its own.
std::span<const Datum> bindings_in(const Datum& list, std::size_t width) {
  if (!list.is_list()) {
    throw Malformed(list, "a list of bindings is expected here");
  }
  for (const Datum& binding : list.items) {
    if (binding.items.size() != width) {
      throw Malformed(binding, width == 2 ? "a binding is written [NAME EXPRESSION]"
                                          : "a loop's variable is written [NAME START UPDATE]");
    }
  }
  return list.items;
}

template <class Slots> void unbind(const Slots& slots) {
  for (auto* const slot : slots) {
    slot->pop_back();
  }
}

std::string too_many_passes() { return fmt::format("a loop of over {} passes", max_passes); }

} // namespace

Translator::Value Translator::let(const Datum& form, Context context) {
  form.require_operands(2);
  const std::vector<Slot*> slots = bind(form.items[1], 2, is_starred(form), context);
  Value result = translate(form.items[2], context);
  unbind(slots);
  return result;
}

Translator::Value Translator::while_loop(const Datum& form, Context context) {
  form.require_operands(3);
  const std::vector<Slot*> slots = bind(form.items[2], 3, is_starred(form), context);
  repeat(
      form, slots, [&] { return expect(true, form.items[1], context); },
      [&] { update(form.items[2], slots, is_starred(form), context); });
  Value result = translate(form.items[3], context);
  unbind(slots);
  return result;
}

Translator::Value Translator::for_loop(const Datum& form, Context context) {
  form.require_operands(3);
  const std::vector<Node> sizes = loop_sizes(form.items[1], context);
  const std::vector<Slot*> variables = bind(form.items[2], 3, is_starred(form), context);
  std::vector<Slot*> state = bind_indices(form.items[1]);
  state.insert(state.end(), variables.begin(), variables.end());
  const std::function<void(std::size_t)> run_from = [&](std::size_t d) {
    if (d == sizes.size()) {
      update(form.items[2], variables, is_starred(form), context);
      return;
    }
    std::size_t k = 0;
    state[d]->back() = {index(0)};
    repeat(
        form, state, [&] { return writer_.compare(Op::less, index(k), sizes[d]); },
        [&] {
          run_from(d + 1);
          state[d]->back() = {index(++k)};
        });
  };
  run_from(0);
  Value result = translate(form.items[3], context);
  unbind(state);
  return result;
}

Translator::Value Translator::tensor(const Datum& form, Context context) {
  const bool has_variables = is_starred(form) && form.operands().size() != 2;
  form.require_operands(has_variables ? 3 : 2);
  const Datum none;
  const Datum& list = has_variables ? form.items[2] : none;
  const Sizes sizes = map_vector(loop_sizes(form.items[1], context),
                                 [&](Node size) { return fixed_count(size, form.items[1]); });
  const std::vector<Slot*> variables = bind(list, 3, true, context);
  const std::vector<Slot*> indices = bind_indices(form.items[1]);
  const std::function<Value(std::size_t)> tabulate = [&](std::size_t d) {
    if (d == sizes.size()) {
      update(list, variables, true, context);
      return translate(form.items.back(), context);
    }
    if (sizes[d] > max_passes) {
      throw Unsupported{too_many_passes()};
    }
    spend(sizes[d]);
    std::vector<Value> entries;
    for (std::size_t k = 0; k < sizes[d]; ++k) {
      indices[d]->back() = {index(k)};
      entries.push_back(tabulate(d + 1));
    }
    return array(std::move(entries));
  };
  ++loops_and_calls_;
  nesting_ += sizes.size();
  Value result = tabulate(0);
  nesting_ -= sizes.size();
  --loops_and_calls_;
  unbind(indices);
  unbind(variables);
  return result;
}

/// Gives each name the value of the expression after it.
std::vector<Translator::Slot*> Translator::bind(const Datum& list, std::size_t width, bool in_turn,
                                                Context context) {
  std::vector<Slot*> slots;
  std::vector<Value> values;
  for (const Datum& binding : bindings_in(list, width)) {
    slots.push_back(&scope_[binding.items[0].name()]);
    Value value = translate(binding.items[1], context);
    (in_turn ? *slots.back() : values).push_back(std::move(value));
  }
  for (std::size_t k = 0; k < values.size(); ++k) {
    slots[k]->push_back(values[k]);
  }
  return slots;
}

std::vector<Translator::Slot*> Translator::bind_indices(const Datum& list) {
  return map_vector(list.items, [&](const Datum& binding) {
    Slot& slot = scope_[binding.items[0].name()];
    slot.push_back({index(0)});
    return &slot;
  });
}

std::vector<Node> Translator::loop_sizes(const Datum& list, Context context) {
  if (list.items.size() > max_dimensions) {
    throw Unsupported{fmt::format("a loop of over {} indices", max_dimensions)};
  }
  return map_vector(bindings_in(list, 2),
                    [&](const Datum& binding) { return expect(false, binding.items[1], context); });
}

void Translator::update(const Datum& list, std::span<Slot* const> slots, bool in_turn,
                        Context context) {
  std::vector<Value> values;
  for (std::size_t k = 0; k < slots.size(); ++k) {
    Value value = translate(list.items[k].items[2], context);
    (in_turn ? slots[k]->back() : values.emplace_back()) = std::move(value);
  }
  for (std::size_t k = 0; k < values.size(); ++k) {
    slots[k]->back() = values[k];
  }
}

/// Where the inputs decide whether the loop goes on, it does, so that counters stay constants.
/// Selects then pick the state at the first exit that is taken.
void Translator::repeat(const Datum& form, std::span<Slot* const> state,
                        const std::function<Node()>& goes_on, const Action& advance) {
  struct Exit {
    std::size_t pass;
    Node unless;
    std::vector<Value> values;
    Requirement required;
  };
  std::vector<Exit> exits;
  ++loops_and_calls_;
  ++nesting_;
  for (std::size_t pass = 0;; ++pass) {
    spend(1);
    const Node condition = goes_on();
    const std::optional<bool> holds = decide(condition);
    if (holds == false) {
      break;
    }
    if (!exits.empty() && pass - exits[0].pass == request_.open_passes) {
      if (writer_.constants.is_constant(condition) &&
          writer_.constants.is_constant(exits[0].unless)) {
        throw Unsupported{fmt::format("a loop that is not seen to end in {} passes", pass)};
      }
      require(writer_.negation(condition));
      break;
    }
    if (pass == max_passes) {
      throw Unsupported{too_many_passes()};
    }
    if (!holds) {
      spend(state.size());
      exits.push_back({pass, condition, map_vector(state, [](Slot* slot) { return slot->back(); }),
                       std::exchange(required_, {})});
      ++open_paths_;
      has_open_loop_ = true;
    }
    advance();
  }
  for (; !exits.empty(); exits.pop_back(), --open_paths_) {
    const Exit& exit = exits.back();
    require_either(exit.unless, std::exchange(required_, exit.required), {});
    for (std::size_t k = 0; k < state.size(); ++k) {
      state[k]->back() = merge(form, exit.unless, state[k]->back(), exit.values[k]);
    }
  }
  spend(0);
  --nesting_;
  --loops_and_calls_;
}

/// Counts work that the length of the text does not limit.
void Translator::spend(std::size_t steps) {
  steps_ += steps;
  if ((request_.file->steps += steps) > max_file_steps &&
      (steps_ > least_steps || loops_and_calls_ > least_loops_and_calls)) {
    throw Unsupported{fmt::format("unrolling past its file's {} steps", max_file_steps)};
  }
  if (writer_.builder.size() > max_operations) {
    throw Unsupported{fmt::format("over {} operations once unrolled", max_operations),
                      has_open_loop_};
  }
  if (steps_ > max_steps) {
    throw Unsupported{fmt::format("over {} steps of unrolling", max_steps), has_open_loop_};
  }
}

} // namespace ulpgauge::fpcore
