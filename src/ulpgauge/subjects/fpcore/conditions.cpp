// Branches and conditions, and what each path requires for its tape to be right.
#include "ulpgauge/subjects/fpcore/translator.hpp"

namespace ulpgauge::fpcore {
namespace {

Node relation(OperationWriter& writer, const std::string& name, Node left, Node right) {
  if (name == "==" || name == "!=") {
    const Node equal = writer.compare(Op::equal, left, right);
    return name == "==" ? equal : writer.negation(equal);
  }
  const Op order = name.size() == 1 ? Op::less : Op::less_equal;
  return name[0] == '<' ? writer.compare(order, left, right) : writer.compare(order, right, left);
}

} // namespace

Translator::Value Translator::branch(const Datum& form, Context context) {
  form.require_operands(3);
  const Node condition = expect(true, form.items[1], context);
  if (const std::optional<bool> holds = decide(condition)) {
    return translate(form.items[*holds ? 2 : 3], context);
  }
  Value yes;
  Value no;
  const Requirement if_true = on_open_path([&] { yes = translate(form.items[2], context); });
  const Requirement if_false = on_open_path([&] { no = translate(form.items[3], context); });
  require_either(condition, if_true, if_false);
  return merge(form.items[3], condition, yes, no);
}

Node Translator::comparison(const Datum& form, Context context) {
  form.require_operands(1, true);
  const std::string& name = form.head();
  // Each number is compared with the one before it, or for != with all before it.
  const bool is_distinct = name == "!=";
  std::vector<Node> earlier;
  std::optional<Node> all;
  for (const Datum& operand : form.operands()) {
    const Node right = expect(false, operand, context);
    if (earlier.size() > 1) {
      spend(earlier.size());
    }
    for (const Node left : earlier) {
      const Node link =
          relation(writer_, name, writer_.comparand(left, right, context.rounding), right);
      const std::optional<bool> holds = decide(link);
      if (holds == false) {
        return link;
      }
      if (!holds) {
        all = all ? writer_.unrounded(Op::min, {*all, link}) : link;
      }
    }
    earlier.resize(is_distinct ? earlier.size() : 0);
    earlier.push_back(right);
  }
  return all ? *all : writer_.builder.constant(1, context.rounding);
}

Node Translator::logic(const Datum& form, Context context) {
  if (form.head() == "not") {
    form.require_operands(1);
    return writer_.negation(expect(true, form.items[1], context));
  }
  const bool is_and = form.head() == "and";
  std::optional<Node> all;
  for (const Datum& operand : form.operands()) {
    Node next = 0;
    const auto read = [&] { next = expect(true, operand, context); };
    if (all) {
      const Requirement if_reached = on_open_path(read);
      is_and ? require_either(*all, if_reached, {}) : require_either(*all, {}, if_reached);
    } else {
      read();
    }
    const std::optional<bool> holds = decide(next);
    if (holds == !is_and) {
      return next;
    }
    if (!holds) {
      // A select, so that an operand which is not reached need have no value.
      const auto [if_true, if_false] =
          is_and ? std::pair(next, all.value_or(0)) : std::pair(all.value_or(0), next);
      all = all ? writer_.unrounded(Op::select, {*all, if_true, if_false}) : next;
    }
  }
  return all ? *all : writer_.builder.constant(is_and ? 1 : 0, context.rounding);
}

std::optional<bool> Translator::decide(Node condition) {
  const auto value = decides_ ? writer_.constants.value(condition) : std::nullopt;
  return value ? std::optional(*value != 0) : std::nullopt;
}

/// Runs `action` for a path that only some inputs take, and gives what that path requires.
Translator::Requirement Translator::on_open_path(const Action& action) {
  const Requirement outer = std::exchange(required_, {});
  ++open_paths_;
  action();
  --open_paths_;
  return std::exchange(required_, outer);
}

void Translator::require(Node condition) {
  required_ =
      required_ ? writer_.unrounded(Op::select, {*required_, condition, *required_}) : condition;
}

void Translator::require_either(Node condition, Requirement if_true, Requirement if_false) {
  if (if_true || if_false) {
    const Node other = if_true ? *if_true : *if_false;
    const Node yes = writer_.builder.constant(1, writer_.builder.at(other).rounding);
    require(
        writer_.unrounded(Op::select, {condition, if_true.value_or(yes), if_false.value_or(yes)}));
  }
}

} // namespace ulpgauge::fpcore
