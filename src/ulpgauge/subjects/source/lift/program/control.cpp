// Branches, loops, and calls of the module's own functions.
#include <algorithm>

#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "ulpgauge/subjects/source/lift/program/interpreter.hpp"
#include "ulpgauge/subjects/source/lift/program/limits.hpp"

namespace ulpgauge::lifter {

using namespace llvm;

namespace {

/// mem2reg would give a variable, on a path that has not set it, the value that another path has.
void mark_unset(Function& function) {
  for (Instruction& instruction : function.getEntryBlock()) {
    auto* const local = dyn_cast<AllocaInst>(&instruction);
    if (local != nullptr && isAllocaPromotable(local)) {
      IRBuilder<> builder(local->getNextNode());
      builder.CreateStore(builder.CreateFreeze(UndefValue::get(local->getAllocatedType())), local);
    }
  }
}

/// Whether a pragma asks for vector code, and a floating-point number may go from one pass to the
/// next. Compilers then reorder the sum, as under fast-math.
bool may_be_reordered(const Loop& loop) {
  if (!getBooleanLoopAttribute(&loop, "llvm.loop.vectorize.enable") &&
      getIntLoopAttribute(&loop, "llvm.loop.vectorize.width") <= 1) {
    return false;
  }
  const auto carries = [&](const Instruction& instruction) {
    if (const auto* const store = dyn_cast<StoreInst>(&instruction)) {
      return store->getValueOperand()->getType()->isFPOrFPVectorTy() &&
             loop.isLoopInvariant(store->getPointerOperand()->stripInBoundsConstantOffsets());
    }
    return isa<PHINode>(instruction) && instruction.getParent() == loop.getHeader() &&
           instruction.getType()->isFPOrFPVectorTy();
  };
  return any_of(loop.blocks(), [&](const BasicBlock* block) { return any_of(*block, carries); });
}

} // namespace

Schedule::Schedule(Function& function) {
  mark_unset(function);
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMErrorRef error = LLVMRunPassesOnFunction(
      wrap(&function),
      "lower-invoke,lower-switch,unreachableblockelim,mem2reg,fix-irreducible,lcssa", nullptr,
      options);
  LLVMDisposePassBuilderOptions(options);
  if (error != nullptr) {
    throw std::runtime_error(toString(unwrap(error)));
  }
  loops.analyze(DominatorTree(function));
  std::vector<const BasicBlock*> pending;
  for (BasicBlock* const block : ReversePostOrderTraversal<Function*>(&function)) {
    const Loop* const loop = loops.getLoopFor(block);
    order[loop].push_back(block);
    if (loops.isLoopHeader(block)) {
      order[loop->getParentLoop()].push_back(block);
    }
    if (isa<ReturnInst>(block->getTerminator())) {
      pending.push_back(block);
    }
  }
  while (!pending.empty()) {
    const BasicBlock* const block = pending.back();
    pending.pop_back();
    if (returning.insert(block).second) {
      pending.insert(pending.end(), pred_begin(block), pred_end(block));
    }
  }
}

std::uint32_t Interpreter::file_number(StringRef name) {
  std::vector<std::string>& files = values_.graph.files;
  const auto number = std::size_t(std::ranges::find(files, name.str()) - files.begin());
  if (number == files.size()) {
    files.push_back(name.str());
  }
  return static_cast<std::uint32_t>(number);
}

void Interpreter::go_to(const DISubprogram* program) {
  values_.graph.place = program == nullptr
                            ? Place{file_number("")}
                            : Place{file_number(program->getFilename()), program->getLine()};
}

/// What the language's own library does, as in std::sqrt, belongs to the line that called it.
void Interpreter::go_to(const Instruction& instruction) {
  for (const DILocation* at = instruction.getDebugLoc(); at != nullptr; at = at->getInlinedAt()) {
    const auto [entry, is_new] = files_.try_emplace(at->getFile());
    const StringRef name = at->getFilename();
    if (is_new && !name.contains("/include/c++/") && !name.contains("/lib/clang/") &&
        !name.starts_with("/rustc/") && !at->getDirectory().starts_with("/rustc/") &&
        !name.contains("/rustlib/")) {
      entry->second = file_number(name);
    }
    if (entry->second && at->getLine() != 0) {
      frames_.back().place = {*entry->second, at->getLine()};
      break;
    }
  }
  values_.graph.place = frames_.back().place;
}

/// Makes the merge of the paths that wait at a block the current one, and gives its values.
std::optional<std::vector<Term>> Interpreter::enter(const BasicBlock* block) {
  std::vector<Path>& waiting = frames_.back().waiting;
  std::optional<std::vector<Term>> merged;
  // The last to arrive go first. Their guards share the most, so their conditions are the simplest.
  for (std::size_t k = waiting.size(); k-- > 0;) {
    if (waiting[k].block != block) {
      continue;
    }
    Path path = std::move(waiting[k]);
    waiting.erase(waiting.begin() + static_cast<std::ptrdiff_t>(k));
    if (!merged) {
      values_.guard = path.guard;
      memory_.contents = std::move(path.contents);
      merged = std::move(path.values);
      continue;
    }
    values_.guard = values_.either(path.guard, values_.guard);
    const Term condition = values_.simplified(path.guard, values_.guard);
    memory_.merge(condition, path.contents);
    for (std::size_t n = 0; n < merged->size(); ++n) {
      (*merged)[n] = values_.merge(condition, path.values[n], (*merged)[n]);
    }
  }
  return merged;
}

/// Ends the current path. Its inputs have no result, so any other path may take them over, which
/// keeps the guards of the code that follows simple.
void Interpreter::abandon(const std::string& why) {
  values_.require(no, why);
  if (std::vector<Path>& waiting = frames_.back().waiting; !waiting.empty()) {
    waiting.back().guard = values_.either(waiting.back().guard, values_.guard);
  }
}

void Interpreter::send(const BasicBlock& from, const BasicBlock& to, Term guard,
                       Contents contents) {
  Path path{&to, guard, std::move(contents)};
  for (const PHINode& phi : to.phis()) {
    path.values.push_back(value_of(phi.getIncomingValueForBlock(&from)));
  }
  frames_.back().waiting.push_back(std::move(path));
}

void Interpreter::branch(const BranchInst& instruction) {
  const BasicBlock& from = *instruction.getParent();
  const Term holds =
      instruction.isConditional() ? values_.condition(value_of(instruction.getCondition())) : yes;
  const Term first = values_.both(values_.guard, holds);
  const Term second = values_.choose(holds, no, values_.guard);
  const auto returns = [&](unsigned k) {
    return frames_.back().schedule.returning.contains(instruction.getSuccessor(k));
  };
  if (first != no && second != no && returns(0) && returns(1)) {
    values_.spend(memory_.contents.size() / 4);
    send(from, *instruction.getSuccessor(1), second, memory_.contents);
    send(from, *instruction.getSuccessor(0), first, std::move(memory_.contents));
    return;
  }
  const std::string why =
      "the function does not return from here: an assertion fails, or it panics";
  const unsigned taken = first != no && returns(0) ? 0 : 1;
  if (taken == 1 && (second == no || !returns(1))) {
    throw PathEnds{why};
  }
  if (first != no && second != no) {
    values_.require(taken == 0 ? holds : values_.negation(holds), why);
  }
  send(from, *instruction.getSuccessor(taken), values_.guard, std::move(memory_.contents));
}

void Interpreter::run_block(BasicBlock& block) {
  const auto incoming = enter(&block);
  if (!incoming) {
    return;
  }
  Frame& frame = frames_.back();
  std::size_t phis = 0;
  try {
    for (const Instruction& instruction : block) {
      values_.spend(1);
      go_to(instruction);
      if (const auto* const jump = dyn_cast<BranchInst>(&instruction)) {
        branch(*jump);
      } else if (const auto* const exit = dyn_cast<ReturnInst>(&instruction)) {
        const Value* const value = exit->getReturnValue();
        const Term result = value == nullptr ? values_.undefined(0) : value_of(value);
        frame.waiting.push_back({nullptr, values_.guard, std::move(memory_.contents), {result}});
      } else if (instruction.isTerminator()) {
        values_.graph.refuse(std::string("cannot follow an ") + instruction.getOpcodeName());
      } else {
        const Term result =
            isa<PHINode>(instruction) ? (*incoming)[phis++] : evaluate(cast<Operator>(instruction));
        frame.registers[&instruction] = result;
      }
    }
  } catch (const PathEnds& end) {
    abandon(end.why);
  }
}

void Interpreter::run_loop(const Loop& loop) {
  const auto arriving = [&] {
    Term guard = no;
    for (const Path& path : frames_.back().waiting) {
      guard = path.block == loop.getHeader() ? values_.either(guard, path.guard) : guard;
    }
    return guard;
  };
  if (arriving() != no && may_be_reordered(loop)) {
    go_to(*loop.getHeader()->getTerminator());
    memory_.note_side_effect("a pragma for vector code, which lets the compiler reorder a sum");
  }
  int uncertain_passes = 0;
  for (Term guard = arriving(); guard != no;) {
    if (uncertain_passes > most_passes) {
      enter(loop.getHeader());
      abandon("this loop does not end");
      return;
    }
    run_blocks(&loop);
    const Term next = arriving();
    uncertain_passes += next != guard ? 1 : 0;
    guard = next;
  }
}

void Interpreter::run_blocks(const Loop* loop) {
  const Schedule& schedule = frames_.back().schedule;
  for (BasicBlock* const block : schedule.order.at(loop)) {
    if (const Loop* const own = schedule.loops.getLoopFor(block); own != loop) {
      run_loop(*own);
    } else {
      run_block(*block);
    }
  }
}

Term Interpreter::call(Function& function, const std::vector<Term>& arguments) {
  if (frames_.size() == deepest_call) {
    throw LimitError{"nested calls", deepest_call};
  }
  const Schedule& schedule = schedules_.try_emplace(&function, function).first->second;
  if (schedule.returning.empty()) {
    throw PathEnds{"the function does not return from here"};
  }
  const Place place = values_.graph.place;
  const Term guard = values_.guard;
  Frame fresh{schedule, DenseMap<const Value*, Term>(), {}, {}, place};
  for (const Argument& argument : function.args()) {
    Term value = arguments.at(argument.getArgNo());
    if (argument.hasByValAttr() && !frames_.empty()) {
      const auto size = std::int64_t(data_layout_.getTypeAllocSize(argument.getParamByValType()));
      fresh.locals.push_back(memory_.allocate({size}));
      const Term copy = memory_.address(fresh.locals.back());
      memory_.store(copy, memory_.load(value, unsigned(size) * 8));
      value = copy;
    }
    fresh.registers[&argument] = value;
  }
  Frame& frame = frames_.emplace_back(std::move(fresh));
  frame.waiting.push_back({&function.getEntryBlock(), guard, std::move(memory_.contents)});
  run_blocks(nullptr);
  for (const std::size_t local : frame.locals) {
    for (Path& path : frame.waiting) {
      path.contents.erase(local);
    }
    memory_[local].size = 0;
  }
  const auto result = enter(nullptr);
  frames_.pop_back();
  values_.graph.place = place;
  values_.guard = guard;
  if (!result) {
    throw PathEnds{"the function does not return from here"};
  }
  return result->front();
}

} // namespace ulpgauge::lifter
