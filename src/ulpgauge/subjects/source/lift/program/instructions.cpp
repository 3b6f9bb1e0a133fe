// The instructions that neither branch nor call.
#include <algorithm>

#include "ulpgauge/subjects/source/lift/program/interpreter.hpp"
#include "ulpgauge/subjects/source/lift/program/limits.hpp"

namespace ulpgauge::lifter {
namespace {

using namespace llvm;

const std::map<unsigned, Op> float_operations{
    {Instruction::FNeg, Op::neg},      {Instruction::FAdd, Op::add},
    {Instruction::FSub, Op::sub},      {Instruction::FMul, Op::mul},
    {Instruction::FDiv, Op::div},      {Instruction::FRem, Op::fmod},
    {Instruction::FPExt, Op::convert}, {Instruction::FPTrunc, Op::convert}};

const std::map<unsigned, IntegerOp> integer_operations{
    {Instruction::Add, IntegerOp::add},     {Instruction::Sub, IntegerOp::sub},
    {Instruction::Mul, IntegerOp::mul},     {Instruction::UDiv, IntegerOp::udiv},
    {Instruction::SDiv, IntegerOp::sdiv},   {Instruction::URem, IntegerOp::urem},
    {Instruction::SRem, IntegerOp::srem},   {Instruction::Shl, IntegerOp::shl},
    {Instruction::LShr, IntegerOp::lshr},   {Instruction::AShr, IntegerOp::ashr},
    {Instruction::And, IntegerOp::bit_and}, {Instruction::Or, IntegerOp::bit_or},
    {Instruction::Xor, IntegerOp::bit_xor}};

/// Why the result of an operation on floats is not that of IEEE 754; null if it is.
const char* irregularity(const Operator& operation) {
  if (isa<FPMathOperator>(operation) && cast<FPMathOperator>(operation).getFastMathFlags().any()) {
    return "an operation with fast-math flags, which lets the compiler change its result";
  }
  const auto is_unusual = [](const Value* value) {
    const Type* const type = value->getType()->getScalarType();
    return type->isBFloatTy() || type->isPPC_FP128Ty();
  };
  const bool computes = !isa<LoadInst, StoreInst>(operation);
  return computes && (is_unusual(&operation) || any_of(operation.operand_values(), is_unusual))
             ? "arithmetic in bfloat or ppc_fp128"
             : nullptr;
}

} // namespace

Operand Interpreter::operand_of(const Value* value) {
  Type* const type = value->getType();
  const Term term = values_.used(value_of(value));
  return {type->isVectorTy() ? values_.lanes(term, width_of(type->getScalarType()))
                             : std::vector{term},
          type->isFPOrFPVectorTy()};
}

std::int64_t Interpreter::size_of(const Value* value) {
  const std::vector<Case> list = values_.cases(values_.concrete(value_of(value)), values_.guard);
  values_.check_given(list[0].leaf);
  if (list.size() > 1 || !values_.is(list[0].leaf, Kind::integer)) {
    values_.graph.refuse("the size of this block of memory depends on a floating-point number");
  }
  if (values_[list[0].leaf].value > largest_object) {
    throw LimitError{"bytes in one object", largest_object};
  }
  return static_cast<std::int64_t>(values_[list[0].leaf].value);
}

Term Interpreter::compare(CmpInst::Predicate predicate, Term a, Term b) {
  if (CmpInst::isFPPredicate(predicate)) {
    return values_.compare(static_cast<unsigned>(predicate), a, b);
  }
  if (predicate == CmpInst::ICMP_NE || CmpInst::isNonStrictPredicate(predicate)) {
    const Term opposite = compare(CmpInst::getInversePredicate(predicate), a, b);
    return values_.arithmetic(IntegerOp::bit_xor, opposite, yes);
  }
  const Relation order =
      CmpInst::isSigned(predicate) ? Relation::signed_less : Relation::unsigned_less;
  return ICmpInst::isGT(predicate)
             ? values_.compare(order, b, a)
             : values_.compare(predicate == CmpInst::ICMP_EQ ? Relation::equal : order, a, b);
}

Term Interpreter::lane_result(const Operator& operation, const std::vector<Term>& x,
                              unsigned width) {
  const unsigned opcode = operation.getOpcode();
  if (const auto row = integer_operations.find(opcode); row != integer_operations.end()) {
    return values_.arithmetic(row->second, x[0], x[1]);
  }
  if (const auto row = float_operations.find(opcode); row != float_operations.end()) {
    return values_.apply(row->second, width, x);
  }
  switch (opcode) {
  case Instruction::ICmp:
  case Instruction::FCmp: return compare(cast<CmpInst>(operation).getPredicate(), x[0], x[1]);
  case Instruction::Select:
    return values_.merge(values_.simplified(values_.condition(x[0]), values_.guard), x[1], x[2]);
  case Instruction::Trunc:
  case Instruction::ZExt:
  case Instruction::SExt:
  case Instruction::PtrToInt:
  case Instruction::IntToPtr: return values_.resize(x[0], width, opcode == Instruction::SExt);
  case Instruction::FPToSI:
  case Instruction::FPToUI:
    return values_.to_integer(x[0], width, opcode == Instruction::FPToSI, false);
  case Instruction::SIToFP:
  case Instruction::UIToFP: return values_.to_real(x[0], width, opcode == Instruction::SIToFP);
  default:
    memory_.note_side_effect(std::string("the instruction ") + Instruction::getOpcodeName(opcode));
    return values_.make({Kind::opaque, width, *memory_.side_effect});
  }
}

Term Interpreter::element_address(const GEPOperator& operation) {
  SmallMapVector<Value*, APInt, 4> strides;
  APInt offset(64, 0);
  if (operation.getType()->isVectorTy() ||
      !operation.collectOffset(data_layout_, 64, strides, offset)) {
    return values_.opaque(width_of(operation.getType()), "a vector of addresses");
  }
  Term address = memory_.displaced(value_of(operation.getPointerOperand()),
                                   values_.integer(64, offset.getZExtValue()), 1);
  for (const auto& [index, stride] : strides) {
    address = memory_.displaced(address, value_of(index), stride.getSExtValue());
  }
  return address;
}

/// An instruction that moves lanes or fields.
Term Interpreter::rearrange(const Operator& operation) {
  const Term first = value_of(operation.getOperand(0));
  Type* const type = operation.getOperand(0)->getType();
  if (const auto* const get = dyn_cast<ExtractValueInst>(&operation)) {
    return values_.extract(first, offset_in(type, get->getIndices()), width_of(get->getType()));
  }
  const Term second = value_of(operation.getOperand(1));
  if (const auto* const set = dyn_cast<InsertValueInst>(&operation)) {
    return values_.insert(first, offset_in(type, set->getIndices()), second);
  }
  const unsigned width = width_of(type->getScalarType());
  std::vector<Term> lanes = values_.lanes(first, width);
  if (const auto* const shuffle = dyn_cast<ShuffleVectorInst>(&operation)) {
    append_range(lanes, values_.lanes(second, width));
    std::vector<Term> picked;
    for (const int k : shuffle->getShuffleMask()) {
      picked.push_back(k < 0 ? values_.undefined(width) : lanes[static_cast<std::size_t>(k)]);
    }
    return values_.join(picked);
  }
  const Term index = value_of(operation.getOperand(operation.getNumOperands() - 1));
  Term found = values_.undefined(width);
  for (std::size_t k = 0; k < lanes.size(); ++k) {
    const Term is_it = values_.condition(
        values_.compare(Relation::equal, index, values_.integer(values_.width(index), k)));
    if (operation.getOpcode() == Instruction::ExtractElement) {
      found = values_.merge(is_it, lanes[k], found);
    } else {
      lanes[k] = values_.merge(is_it, second, lanes[k]);
    }
  }
  return operation.getOpcode() == Instruction::ExtractElement ? found : values_.join(lanes);
}

Term Interpreter::evaluate(const Operator& operation) {
  const unsigned width = width_of(operation.getType());
  if (const char* const cause = irregularity(operation)) {
    memory_.note_side_effect(cause);
  }
  switch (operation.getOpcode()) {
  case Instruction::Call: return call(cast<CallInst>(operation));
  case Instruction::Alloca: {
    const auto& local = cast<AllocaInst>(operation);
    const auto each = std::int64_t(data_layout_.getTypeAllocSize(local.getAllocatedType()));
    frames_.back().locals.push_back(memory_.allocate({each * size_of(local.getArraySize())}));
    return memory_.address(frames_.back().locals.back());
  }
  case Instruction::Load: return memory_.load(value_of(operation.getOperand(0)), width);
  case Instruction::Store:
    memory_.store(value_of(operation.getOperand(1)), value_of(operation.getOperand(0)));
    [[fallthrough]];
  case Instruction::Fence: return values_.undefined(0);
  case Instruction::GetElementPtr: return element_address(cast<GEPOperator>(operation));
  case Instruction::BitCast:
  case Instruction::Freeze: return value_of(operation.getOperand(0));
  case Instruction::ExtractValue:
  case Instruction::InsertValue:
  case Instruction::ExtractElement:
  case Instruction::InsertElement:
  case Instruction::ShuffleVector: return rearrange(operation);
  default: break;
  }
  std::vector<Operand> operands;
  for (const Value* const value : operation.operand_values()) {
    operands.push_back(operand_of(value));
  }
  const unsigned lane_width = width_of(operation.getType()->getScalarType());
  std::vector<Term> lanes;
  for (std::size_t k = 0; k * lane_width < width; ++k) {
    std::vector<Term> x;
    for (const Operand& operand : operands) {
      x.push_back(operand.lanes[std::min(k, operand.lanes.size() - 1)]);
    }
    lanes.push_back(lane_result(operation, x, lane_width));
  }
  return lanes.size() == 1 ? lanes[0] : values_.join(lanes);
}

} // namespace ulpgauge::lifter
