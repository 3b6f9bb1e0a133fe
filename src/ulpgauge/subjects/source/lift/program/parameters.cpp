#include "ulpgauge/subjects/source/lift/program/parameters.hpp"

#include <algorithm>

namespace ulpgauge::lifter {
namespace {

using namespace llvm;

bool starts_with_pointer(const Layout& layout) {
  if (layout.kind == Layout::array) {
    return starts_with_pointer(*layout.element);
  }
  return layout.kind == Layout::pointer ||
         std::ranges::any_of(layout.members, [](const Layout::Member& member) {
           return member.offset == 0 && starts_with_pointer(*member.layout);
         });
}

Type* first_float_type(Function& function) {
  for (const Instruction& instruction : instructions(function)) {
    if (instruction.getType()->isFPOrFPVectorTy()) {
      return instruction.getType()->getScalarType();
    }
  }
  return Type::getFloatTy(function.getContext());
}

bool is_rust(const Function& function) {
  const DISubprogram* const program = function.getSubprogram();
  return program != nullptr && program->getUnit()->getProducer().contains("rustc");
}

} // namespace

void Parameters::find_variables() {
  for (Instruction& instruction : instructions(function_)) {
    for (const DbgVariableRecord& record : filterDbgVars(instruction.getDbgRecordRange())) {
      const DILocalVariable* const variable = record.getVariable();
      if (!variable->isParameter() || variable->getScope() != function_.getSubprogram() ||
          record.getDebugLoc().getInlinedAt() != nullptr || record.hasArgList()) {
        continue;
      }
      const auto part = record.getExpression()->getFragmentInfo();
      const Variable entry{variable, part ? std::int64_t(part->OffsetInBits / 8) : 0,
                           record.isDbgDeclare()};
      variables_.try_emplace(record.getVariableLocationOp(0), entry);
      if (record.isDbgAssign()) {
        variables_.try_emplace(record.getAddress(), Variable{variable, entry.offset, true});
      }
    }
  }
}

/// The parameter that lies at an address, or that the bytes there are copied to.
Parameters::Variable Parameters::holder_of(const Value& address, int depth) const {
  APInt offset(64, 0);
  const Value* const base = address.stripAndAccumulateConstantOffsets(data_layout_, offset, true);
  const auto found = variables_.find(base);
  Variable holder =
      found != variables_.end() && found->second.is_address ? found->second : Variable{};
  for (const User* const user : base->users()) {
    const auto* const copy = dyn_cast<MemCpyInst>(user);
    if (holder.variable == nullptr && depth > 0 && copy != nullptr && copy->getSource() == base) {
      holder = holder_of(*copy->getDest(), depth - 1);
    }
    if (holder.variable == nullptr && depth > 0 && isa<LoadInst>(user) && isa<AllocaInst>(base)) {
      holder = variable_of(*user, depth - 1);
    }
  }
  holder.offset += offset.getSExtValue();
  return holder;
}

/// The parameter that a value is a part of. Unoptimised code stores it there at once.
Parameters::Variable Parameters::variable_of(const Value& value, int depth) const {
  if (const auto found = variables_.find(&value); found != variables_.end()) {
    return found->second;
  }
  for (const User* const user : value.users()) {
    Variable result;
    if (const auto* const store = dyn_cast<StoreInst>(user);
        store != nullptr && store->getValueOperand() == &value) {
      result = holder_of(*store->getPointerOperand(), depth);
      result.is_address = false;
    } else if (isa<CastInst>(user)) {
      result = variable_of(*user, depth);
    }
    if (result.variable != nullptr) {
      return result;
    }
  }
  return isa<Argument>(value) && value.getType()->isPointerTy() ? holder_of(value, depth)
                                                                : Variable{};
}

void Parameters::add(const Argument& argument) {
  if (argument.hasStructRetAttr()) {
    if (function_.getSubprogram() == nullptr) {
      regions[0].layout = layouts_.layout_of(argument.getParamStructRetType());
    }
    passing.push_back({0, 0, true});
    return;
  }
  const auto [variable, offset, is_address] = variable_of(argument, 2);
  std::string name = (variable == nullptr ? argument.getName() : variable->getName()).str();
  const auto number = static_cast<std::int64_t>(regions.size());
  if (name.empty()) {
    name = "arg" + std::to_string(number);
  }
  if (variable == nullptr) {
    const bool is_copy = argument.hasByValAttr();
    passing.push_back({regions.size(), 0, is_copy});
    regions.push_back(
        {Region::parameter,
         name,
         layouts_.layout_of(is_copy ? argument.getParamByValType() : argument.getType()),
         {number}});
    return;
  }
  const auto [entry, is_new] = region_numbers_.try_emplace(variable, regions.size());
  if (is_new) {
    regions.push_back({Region::parameter, name, layouts_.layout_of(variable->getType()), {number}});
  }
  const Layout& layout = *regions[entry->second].layout;
  const bool stands_for_it =
      argument.getType()->isPointerTy() && offset == 0 && !starts_with_pointer(layout);
  passing.push_back({entry->second, offset, is_address || stands_for_it});
}

Parameters::Parameters(Function& function)
    : function_(function), data_layout_(function.getDataLayout()),
      layouts_(data_layout_, first_float_type(function), is_rust(function)) {
  const DISubprogram* const program = function.getSubprogram();
  const bool has_types = program != nullptr && program->getType()->getTypeArray().size() > 0;
  const Layout* const returned = has_types
                                     ? layouts_.layout_of(program->getType()->getTypeArray()[0])
                                     : layouts_.layout_of(function.getReturnType());
  regions.push_back({Region::returned, "out", returned, {0}});
  find_variables();
  for (const Argument& argument : function.args()) {
    add(argument);
  }
}

} // namespace ulpgauge::lifter
