// Arrays exist only while a core is read: on the tape, each entry is a node of its own.
#include <algorithm>

#include <fmt/core.h>

#include "ulpgauge/subjects/fpcore/translator.hpp"
#include "ulpgauge/support/map_vector.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::fpcore {

Translator::Value Translator::array(std::vector<Value> entries) {
  std::size_t inner = 0;
  for (const Value& one : entries) {
    inner = std::max(inner, one.dimensions);
  }
  if (inner == max_dimensions) {
    throw Unsupported{fmt::format("an array of over {} dimensions", max_dimensions)};
  }
  return {.dimensions = inner + 1,
          .entries = std::make_shared<const std::vector<Value>>(std::move(entries))};
}

Translator::Value Translator::array_form(const Datum& form, Context context) {
  const std::string& name = form.head();
  if (name == "array") {
    return array(
        map_vector(form.operands(), [&](const Datum& one) { return translate(one, context); }));
  }
  form.require_operands(name == "dim" ? 1 : 2, name == "ref");
  Value value = translate(form.items[1], context);
  if (name == "dim") {
    return {index(value.dimensions)};
  }
  if (name == "ref") {
    for (const Datum& position : form.operands().subspan(1)) {
      value = entry(value, position, context);
    }
    return value;
  }
  const std::size_t dimension = fixed_count(expect(false, form.items[2], context), form.items[2]);
  const Value* part = &value;
  for (std::size_t d = 0; d < dimension && part != nullptr; ++d) {
    part = part->entries && !part->entries->empty() ? part->entries->data() : nullptr;
  }
  if (part == nullptr || !part->entries) {
    throw Malformed(form, fmt::format("the value has no dimension {}, counting from 0", dimension));
  }
  return {index(part->entries->size())};
}

Translator::Value Translator::entry(const Value& whole, const Datum& position, Context context) {
  if (!whole.entries || whole.entries->empty()) {
    throw Malformed(position, "this index is into a value that has no entries");
  }
  const std::vector<Value>& entries = *whole.entries;
  const Node node = expect(false, position, context);
  if (const std::optional<Rational> k = writer_.constants.value(node)) {
    if (k->get_den() == 1 && *k >= 0 && *k < entries.size()) {
      return entries[k->get_num().get_ui()];
    }
    if (open_paths_ == 0) {
      throw Malformed(position,
                      fmt::format("the index is {}, and not one from 0 to {}{}",
                                  quote(k->get_str()), entries.size() - 1,
                                  purpose_ == Purpose::meaning ? " in real arithmetic" : ""));
    }
    // The inputs may never take this path, as after an open loop has ended.
    require(writer_.builder.constant(0, Rounding::subject));
    return entries[0];
  }
  Value result = entries[0];
  Node is_inside = writer_.compare(Op::equal, node, index(0));
  for (std::size_t k = 1; k < entries.size(); ++k) {
    spend(1);
    const Node is_here = writer_.compare(Op::equal, node, index(k));
    result = merge(position, is_here, entries[k], result);
    is_inside = writer_.unrounded(Op::max, {is_inside, is_here});
  }
  require(is_inside);
  return result;
}

Translator::Value Translator::merge(const Datum& place, Node condition, const Value& yes,
                                    const Value& no) {
  if (yes.is_condition != no.is_condition || !yes.entries != !no.entries) {
    const auto word = [](const Value& value) {
      const char* const scalar = value.is_condition ? "a condition" : "a number";
      return value.entries ? "an array" : scalar;
    };
    throw Malformed(place, fmt::format("{} is expected here, and not {}", word(yes), word(no)));
  }
  if (decides_ && yes.node == no.node && yes.entries == no.entries) {
    return yes;
  }
  if (!yes.entries) {
    return {writer_.unrounded(Op::select, {condition, yes.node, no.node}), yes.is_condition};
  }
  if (yes.entries->size() != no.entries->size()) {
    throw Unsupported{"an array whose size depends on the inputs"};
  }
  spend(yes.entries->size());
  std::vector<Value> entries;
  for (std::size_t k = 0; k < yes.entries->size(); ++k) {
    entries.push_back(merge(place, condition, (*yes.entries)[k], (*no.entries)[k]));
  }
  return array(std::move(entries));
}

/// An argument as the core that is called receives it.
Translator::Value Translator::converted(const Value& value, Context context) {
  spend(1);
  if (value.entries) {
    return array(
        map_vector(*value.entries, [&](const Value& one) { return converted(one, context); }));
  }
  const bool fits = context.is_integer
                        ? whole_.contains(value.node)
                        : includes(context.rounding, writer_.builder.at(value.node).rounding);
  return value.is_condition || fits ? value : Value{apply(Op::convert, context, {value.node})};
}

Translator::Value Translator::inputs(std::span<const std::size_t> sizes, const Group& group) {
  if (!sizes.empty()) {
    std::vector<Value> entries(sizes[0]);
    std::ranges::generate(entries, [&] { return inputs(sizes.subspan(1), group); });
    return array(std::move(entries));
  }
  const Node node =
      writer_.builder.input(group.format ? fixed_rounding(*group.format) : Rounding::subject);
  if (group.role == Role::count) {
    whole_.insert(node);
  }
  return {node};
}

/// Also binds the names of its sizes. An argument that declares no size may be given an array.
void Translator::bind_argument(const Argument& argument, const Value& value, const Datum& place) {
  scope_[argument.name->text].push_back(value);
  const Value* part = &value;
  for (const Datum& dimension : argument.dimensions) {
    bool agrees = part != nullptr && part->entries;
    const std::size_t size = agrees ? part->entries->size() : 0;
    if (dimension.is_numeral()) {
      agrees = agrees && parse_count(dimension.text) == size;
    } else {
      Slot& slot = scope_[dimension.text];
      agrees = agrees && (slot.empty() || writer_.constants.value(slot.back().node) == size);
      slot.assign(1, {index(size)});
    }
    if (!agrees) {
      throw Malformed(place, fmt::format("this does not have the size {} that {} is declared with",
                                         quote(dimension.text), quote(argument.name->text)));
    }
    part = size > 0 ? part->entries->data() : nullptr;
  }
}

std::size_t Translator::fixed_count(Node node, const Datum& place) {
  const std::optional<Rational> value = writer_.constants.value(node);
  if (!value) {
    throw Unsupported{"a size or a dimension that is not a constant"};
  }
  if (value->get_den() != 1 || *value < 0) {
    throw Malformed(place, "a whole number is expected here, and not " + quote(value->get_str()));
  }
  return value->get_num().fits_uint_p() ? value->get_num().get_ui() : ~0U;
}

/// An index or a size, which is exact in any context.
Node Translator::index(std::size_t k) {
  const auto value = static_cast<double>(k);
  const bool fits =
      purpose_ != Purpose::property && round_to(Real(value), request_.format) == value;
  const Rounding rounding = fits ? Rounding::subject : fixed_rounding(Format::binary64());
  const Node node =
      writer_.builder.constant(value, purpose_ == Purpose::property ? Rounding::exact : rounding);
  // Asking for its value makes the format condition say that a format must hold it.
  writer_.constants.value(node);
  return node;
}

std::vector<Node> Translator::flatten(const Value& value, Sizes& sizes) {
  std::vector<Value> level{value};
  for (std::size_t d = 0; d < value.dimensions; ++d) {
    const std::size_t size = sizes.emplace_back(level[0].entries ? level[0].entries->size() : 0);
    std::vector<Value> next;
    for (const Value& part : level) {
      if (!part.entries || part.entries->size() != size) {
        throw Unsupported{"a result whose rows differ in size"};
      }
      if (size == 0 || size * level.size() > max_columns) {
        throw Unsupported{fmt::format("a result of no entries, or of over {}", max_columns)};
      }
      next.insert(next.end(), part.entries->begin(), part.entries->end());
    }
    level = std::move(next);
  }
  return map_vector(level, &Value::node);
}

} // namespace ulpgauge::fpcore
