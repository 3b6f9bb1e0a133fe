// Calls of functions that the module does not define.
#include <algorithm>

#include "ulpgauge/subjects/source/lift/program/interpreter.hpp"
#include "ulpgauge/subjects/source/lift/program/prepare.hpp"

namespace ulpgauge::lifter {
namespace {

using namespace llvm;

/// Whether a name is one of these, or that of an intrinsic that starts as one.
bool is_among(StringRef name, std::initializer_list<StringRef> names) {
  const bool is_intrinsic = name.consume_front("llvm.");
  return std::ranges::any_of(names, [&](StringRef each) {
    return name == each || (is_intrinsic && name.starts_with(each) && name[each.size()] == '.');
  });
}

bool has_no_effect(StringRef name) {
  return is_among(name, {"lifetime", "assume", "invariant", "experimental.noalias", "prefetch",
                         "stacksave", "stackrestore", "donothing", "free", "__cxa_atexit"}) ||
         name.starts_with("_Zdl") || name.starts_with("_Zda");
}

} // namespace

std::optional<Term> Interpreter::call_memory(const CallInst& instruction, StringRef name) {
  const auto argument = [&](unsigned k) { return value_of(instruction.getArgOperand(k)); };
  const auto size = [&](unsigned k) { return size_of(instruction.getArgOperand(k)); };
  if (is_among(name, {"memcpy", "memmove", "memset"}) && instruction.arg_size() >= 3) {
    const auto count = static_cast<unsigned>(size(2));
    memory_.store(argument(0),
                  name.contains("memset")
                      ? values_.join(std::vector(count, values_.resize(argument(1), 8, false)))
                      : memory_.load(argument(1), count * 8));
    return instruction.getType()->isVoidTy() ? values_.undefined(0) : argument(0);
  }
  if (name == "realloc") {
    const Term moved = memory_.address(memory_.allocate({size(1)}));
    const std::int64_t kept = std::min(size(1), memory_[memory_.locate(argument(0)).first].size);
    if (!values_.is(argument(0), Kind::integer)) {
      return std::nullopt;
    }
    memory_.store(moved, memory_.load(argument(0), static_cast<unsigned>(kept) * 8));
    return moved;
  }
  const bool is_zeroed = name == "calloc";
  if (!is_zeroed && !name.starts_with("_Znwm") && !name.starts_with("_Znam") && name != "malloc" &&
      name != "aligned_alloc") {
    return std::nullopt;
  }
  Object object{size(name == "aligned_alloc" ? 1 : 0) * (is_zeroed ? size(1) : 1)};
  if (is_zeroed) {
    object.source = [this](std::int64_t offset) {
      return std::pair(offset, values_.integer(8, 0));
    };
  }
  return memory_.address(memory_.allocate(std::move(object)));
}

/// Functions with two results, which come back as a pair or through pointers.
std::optional<Term> Interpreter::call_with_results(const CallInst& instruction, StringRef name) {
  const bool is_sincos = is_among(name, {"sincos", "sincosf", "sincosl"});
  if ((!is_sincos && !is_among(name, {"modf", "modff", "modfl"})) || instruction.arg_empty() ||
      !instruction.getArgOperand(0)->getType()->isFloatingPointTy()) {
    return std::nullopt;
  }
  const Term x = value_of(instruction.getArgOperand(0));
  const unsigned type = values_.width(x);
  const Term second = values_.apply(is_sincos ? Op::cos : Op::trunc, type, {x});
  const auto fraction = [&] {
    const Term is_infinite = values_.classify(x, no, [](double v) { return std::isinf(v); });
    const Term rest = values_.apply(Op::sub, type, {x, second});
    return values_.apply(Op::copysign, type,
                         {values_.merge(is_infinite, values_.number(0, type), rest), x});
  };
  const Term first = is_sincos ? values_.apply(Op::sin, type, {x}) : fraction();
  if (instruction.arg_size() == 1) {
    const Term pair = values_.insert(values_.undefined(width_of(instruction.getType())), 0, first);
    return values_.insert(pair, offset_in(instruction.getType(), {1}), second);
  }
  memory_.store(value_of(instruction.getArgOperand(instruction.arg_size() - 1)), second);
  if (!is_sincos) {
    return first;
  }
  memory_.store(value_of(instruction.getArgOperand(1)), first);
  return values_.undefined(0);
}

/// Leaves an intrinsic on integers, such as ctpop or uadd.with.overflow, to LLVM.
std::optional<Term> Interpreter::fold_integers(const CallInst& instruction) {
  Function* const callee = instruction.getCalledFunction();
  const auto is_integer = [](const Use& use) { return use->getType()->isIntegerTy(); };
  if (callee == nullptr || !callee->isIntrinsic() || !all_of(instruction.args(), is_integer) ||
      !canConstantFoldCallTo(&instruction, callee)) {
    return std::nullopt;
  }
  const unsigned width = width_of(instruction.getType());
  std::vector<Constant*> operands(instruction.arg_size());
  const std::function<Term(unsigned)> from = [&](unsigned k) {
    if (k == operands.size()) {
      const Constant* const result = ConstantFoldCall(&instruction, callee, operands);
      return result == nullptr ? values_.unknown(width, {}) : value_of(result);
    }
    const Value* const argument = instruction.getArgOperand(k);
    return values_.transform(values_.concrete(value_of(argument)), [&](Term leaf) {
      if (!values_.is(leaf, Kind::integer)) {
        return values_.unknown(width, {leaf});
      }
      operands[k] = ConstantInt::get(argument->getType(), values_[leaf].value);
      return from(k + 1);
    });
  };
  return from(0);
}

Term Interpreter::call_unknown(const CallInst& instruction, const std::string& cause) {
  const Term opaque = values_.opaque(8, cause);
  // A function that touches no memory matters only if its result does.
  if (!instruction.doesNotAccessMemory()) {
    memory_.note_side_effect(cause);
  }
  for (const Use& argument : instruction.args()) {
    const std::size_t object = memory_.locate(value_of(argument)).first;
    if (argument->getType()->isPointerTy() && !memory_[object].source) {
      memory_.spoil(object, opaque);
    }
  }
  return values_.unknown(width_of(instruction.getType()), {opaque});
}

Term Interpreter::call_external(const CallInst& instruction, StringRef name) {
  Type* const type = instruction.getType();
  const unsigned width = width_of(type);
  if (has_no_effect(name)) {
    return values_.integer(width, 0);
  }
  if (name == "__cxa_guard_release") {
    finish_static(value_of(instruction.getArgOperand(0)));
    return values_.undefined(0);
  }
  if (is_among(name, {"expect", "threadlocal.address", "launder", "strip", "arithmetic.fence"})) {
    return value_of(instruction.getArgOperand(0));
  }
  if (is_among(name, {"is.constant", "__cxa_guard_acquire"})) {
    return values_.integer(width, name.starts_with("llvm.") ? 0 : 1);
  }
  Call call{name, {}, width_of(type->getScalarType()), 1, type->isFPOrFPVectorTy()};
  call.lane_count = type->isVectorTy() ? width / call.lane_width : 1;
  for (const Use& argument : instruction.args()) {
    call.operands.push_back(operand_of(argument));
  }
  auto result = call_memory(instruction, name);
  result = result ? result : call_with_results(instruction, name);
  if (!result && width > 0) {
    result =
        name.starts_with("llvm.x86.") ? call_x86(values_, call) : call_math(values_, libm_, call);
  }
  result = result ? result : fold_integers(instruction);
  return result ? *result
                : call_unknown(instruction, "a call of '" + readable_name(name) +
                                                "', which the file does not define");
}

Term Interpreter::call(const CallInst& instruction) {
  const unsigned width = width_of(instruction.getType());
  if (const auto* const code = dyn_cast<InlineAsm>(instruction.getCalledOperand())) {
    // Libraries use empty assembly to keep the optimiser from rewriting a value.
    const StringRef text = StringRef(code->getAsmString()).trim();
    const bool is_empty = text.empty() || (text.starts_with("#") && !text.contains('\n'));
    const bool passes_on = instruction.arg_size() == 1 &&
                           instruction.getArgOperand(0)->getType() == instruction.getType();
    if (is_empty && (width == 0 || passes_on)) {
      return passes_on ? value_of(instruction.getArgOperand(0)) : values_.undefined(0);
    }
    return call_unknown(instruction, "inline assembly");
  }
  const Term address = value_of(instruction.getCalledOperand());
  const std::vector<Case> targets = values_.is(address, Kind::integer)
                                        ? std::vector{Case{address}}
                                        : values_.cases(address, values_.guard);
  const auto global = globals_.find(memory_.locate(targets[0].leaf).first);
  if (targets.size() > 1 || global == globals_.end() || !isa<Function>(global->second)) {
    return call_unknown(instruction, "a call through a pointer that is not fixed");
  }
  Function& callee = *module_.getFunction(global->second->getName());
  if (callee.isDeclaration()) {
    return call_external(instruction, callee.getName());
  }
  if (callee.isVarArg() || callee.getFunctionType() != instruction.getFunctionType()) {
    return call_unknown(instruction, "a call of '" + readable_name(callee.getName()) +
                                         "' with arguments of other types than it declares");
  }
  std::vector<Term> arguments;
  for (const Use& argument : instruction.args()) {
    arguments.push_back(value_of(argument));
  }
  return call(callee, arguments);
}

} // namespace ulpgauge::lifter
