// A function of one fixed type that calls the user's, for native builds.
#include <algorithm>

#include "ulpgauge/subjects/source/lift/program/parameters.hpp"

namespace ulpgauge::lifter {

using namespace llvm;

std::string adapter(const std::string& name, const Function& function, const Parameters& parameters,
                    const Arguments& arguments, Memory& memory,
                    const std::vector<ColumnGroup>& inputs,
                    const std::vector<ColumnGroup>& outputs) {
  LLVMContext& context = function.getContext();
  Module module("adapter", context);
  module.setDataLayout(function.getDataLayout());
  module.setTargetTriple(function.getParent()->getTargetTriple());
  IRBuilder<> builder(context);
  Function* const callee = Function::Create(function.getFunctionType(), Function::ExternalLinkage,
                                            function.getName(), module);
  callee->setAttributes(function.getAttributes().removeFnAttributes(context));
  callee->setCallingConv(function.getCallingConv());
  Function* const caller = Function::Create(
      FunctionType::get(builder.getVoidTy(), {builder.getPtrTy(), builder.getPtrTy()}, false),
      Function::ExternalLinkage, name, module);
  // These decide which registers hold a vector.
  for (const char* const key : {"target-cpu", "target-features", "min-legal-vector-width"}) {
    if (function.hasFnAttribute(key)) {
      caller->addFnAttr(function.getFnAttribute(key));
    }
  }
  builder.SetInsertPoint(BasicBlock::Create(context, "", caller));

  std::vector<Value*> buffers;
  for (const Region& region : arguments.regions) {
    const auto size = static_cast<std::uint64_t>(
        std::max(memory[region.object].extent, region.layout->size) / 16 * 16 + 16);
    AllocaInst* const buffer = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), size));
    buffer->setAlignment(Align(64));
    builder.CreateMemSet(buffer, builder.getInt8(0), size, Align(64));
    buffers.push_back(buffer);
  }
  const auto at = [&](std::size_t region, std::int64_t offset) {
    return builder.CreateConstGEP1_64(builder.getInt8Ty(), buffers[region], std::uint64_t(offset));
  };
  const auto store = [&](Value* value, Value* address) {
    builder.CreateAlignedStore(value, address, Align(1));
  };
  const auto load = [&](Type* type, Value* address) {
    return builder.CreateAlignedLoad(type, address, Align(1));
  };
  Type* const wide = builder.getDoubleTy();
  const std::map<unsigned, Type*> types{
      {16, builder.getHalfTy()}, {32, builder.getFloatTy()}, {64, wide}};

  for (std::size_t region = 0; region < buffers.size(); ++region) {
    for (const auto& [offset, field] : arguments.regions[region].fields) {
      if (field.target) {
        store(buffers[*field.target], at(region, offset));
      } else if (field.whole) {
        Type* const type = builder.getIntNTy(static_cast<unsigned>(field.layout->size * 8));
        store(builder.CreateTrunc(builder.getInt64(std::uint64_t(*field.whole)), type),
              at(region, offset));
      }
    }
  }
  std::uint64_t count = 0;
  for (const ColumnGroup& group : inputs) {
    for (const Column& column : group.columns) {
      Value* const value = load(wide, builder.CreateConstGEP1_64(wide, caller->getArg(0), count++));
      store(builder.CreateFPCast(value, types.at(group.type)), at(column.region, column.offset));
    }
  }

  std::vector<Value*> operands;
  for (const Argument& argument : function.args()) {
    const Passing& passing = parameters.passing[argument.getArgNo()];
    Value* const address = at(passing.region, passing.offset);
    operands.push_back(passing.is_address ? address : load(argument.getType(), address));
  }
  CallInst* const call = builder.CreateCall(callee, operands);
  call->setAttributes(callee->getAttributes());
  call->setCallingConv(callee->getCallingConv());
  if (!call->getType()->isVoidTy()) {
    store(call, buffers[0]);
  }

  count = 0;
  for (const ColumnGroup& group : outputs) {
    for (const Column& column : group.columns) {
      Value* const value = load(types.at(group.type), at(column.region, column.offset));
      store(builder.CreateFPCast(value, wide),
            builder.CreateConstGEP1_64(wide, caller->getArg(1), count++));
    }
  }
  builder.CreateRetVoid();
  std::string text;
  raw_string_ostream(text) << module;
  return text;
}

} // namespace ulpgauge::lifter
