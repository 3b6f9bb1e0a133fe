// Constants, and the initial values of global variables.
#include <algorithm>

#include "ulpgauge/subjects/source/lift/program/interpreter.hpp"
#include "ulpgauge/subjects/source/lift/program/limits.hpp"
#include "ulpgauge/subjects/source/lift/program/prepare.hpp"

namespace ulpgauge::lifter {

using namespace llvm;

unsigned Interpreter::width_of(Type* type) const {
  const std::uint64_t bits =
      type->isSized() ? data_layout_.getTypeSizeInBits(type) : std::uint64_t{0};
  if (bits > largest_object * 8) {
    throw LimitError{"bytes in one object", largest_object};
  }
  return static_cast<unsigned>(bits);
}

unsigned Interpreter::offset_in(Type* type, ArrayRef<unsigned> indices) const {
  std::uint64_t offset = 0;
  for (const unsigned index : indices) {
    Type* const element = GetElementPtrInst::getTypeAtIndex(type, index);
    if (auto* const record = dyn_cast<StructType>(type)) {
      offset += data_layout_.getStructLayout(record)->getElementOffsetInBits(index);
    } else {
      offset += index * (type->isVectorTy() ? data_layout_.getTypeSizeInBits(element)
                                            : data_layout_.getTypeAllocSizeInBits(element));
    }
    type = element;
  }
  return static_cast<unsigned>(offset);
}

/// The part of a global's initialiser that covers an offset, and where it starts.
std::pair<std::int64_t, Term> Interpreter::initial_value(const Constant& value,
                                                         std::int64_t offset) {
  Type* const type = value.getType();
  if (offset >= std::int64_t(data_layout_.getTypeStoreSize(type))) {
    return {offset, values_.integer(8, 0)};
  }
  if (!type->isAggregateType()) {
    return {0, values_.resize(value_of(&value), (width_of(type) + 7) / 8 * 8, false)};
  }
  auto* const record = dyn_cast<StructType>(type);
  const auto at = static_cast<std::uint64_t>(offset);
  const auto index = static_cast<unsigned>(
      record != nullptr ? data_layout_.getStructLayout(record)->getElementContainingOffset(at)
                        : at / data_layout_.getTypeAllocSize(type->getArrayElementType()));
  const std::int64_t begin = offset_in(type, {index}) / 8;
  const auto [start, term] = initial_value(*value.getAggregateElement(index), offset - begin);
  return {begin + start, term};
}

Term Interpreter::address_of(const GlobalObject& global) {
  Object object;
  if (const auto* const variable = dyn_cast<GlobalVariable>(&global)) {
    object.size =
        variable->hasInitializer() ? width_of(variable->getValueType()) / 8 : largest_object;
    object.is_constant = variable->isConstant();
    object.source = [this, variable](std::int64_t offset) {
      const auto foreign = [&] {
        const std::string name = readable_name(variable->getName());
        return values_.opaque(8, "the variable '" + name + "', which another file defines");
      };
      return variable->hasInitializer() ? initial_value(*variable->getInitializer(), offset)
                                        : std::pair(offset, foreign());
    };
  }
  const std::size_t number = memory_.allocate(std::move(object));
  globals_[number] = &global;
  return memory_.address(number);
}

Term Interpreter::constant(const Constant& value) {
  Type* const type = value.getType();
  const unsigned width = width_of(type);
  if (isa<UndefValue>(value)) {
    return values_.undefined(width);
  }
  if (const auto* const alias = dyn_cast<GlobalAlias>(&value)) {
    return value_of(alias->getAliasee());
  }
  if (const auto* const global = dyn_cast<GlobalObject>(&value)) {
    return address_of(*global);
  }
  if (isa<ConstantExpr>(value)) {
    return evaluate(cast<Operator>(value));
  }
  std::vector<Term> parts;
  if (type->isAggregateType() || type->isVectorTy()) {
    unsigned done = 0;
    for (unsigned k = 0; value.getAggregateElement(k) != nullptr && done < width; ++k) {
      parts.push_back(values_.undefined(offset_in(type, {k}) - done));
      parts.push_back(value_of(value.getAggregateElement(k)));
      done = offset_in(type, {k}) + values_.width(parts.back());
    }
    parts.push_back(values_.undefined(width - done));
    return values_.join(parts);
  }
  const auto* const number = dyn_cast<ConstantFP>(&value);
  if (number != nullptr && width > 64) {
    APFloat narrow = number->getValue();
    bool loses = false;
    narrow.convert(APFloat::IEEEdouble(), RoundingMode::NearestTiesToEven, &loses);
    std::array<char, 64> text{};
    number->getValue().convertToHexString(text.data(), 0, false, RoundingMode::NearestTiesToEven);
    return loses && !narrow.isNaN() ? values_.real(values_.graph.literal(text.data(), width, {}))
                                    : values_.number(narrow.convertToDouble(), width);
  }
  if (number == nullptr && !isa<ConstantInt>(value)) {
    return value.isNullValue() ? values_.integer(width, 0)
                               : values_.opaque(width, "a label's address");
  }
  const APInt bits =
      number != nullptr ? number->getValue().bitcastToAPInt() : cast<ConstantInt>(value).getValue();
  for (unsigned done = 0; done < width; done += 64) {
    parts.push_back(values_.integer(std::min(64U, width - done), bits.getRawData()[done / 64]));
  }
  return values_.join(parts);
}

Term Interpreter::value_of(const Value* value) {
  if (isa<Instruction, Argument>(value)) {
    return frames_.back().registers.at(value);
  }
  if (const auto found = constants_.find(value); found != constants_.end()) {
    return found->second;
  }
  const Term term = isa<Constant>(value) ? constant(*cast<Constant>(value)) : values_.undefined(0);
  return constants_[value] = term;
}

} // namespace ulpgauge::lifter
