// Runs LLVM IR on terms: control.cpp, constants.cpp, instructions.cpp and calls.cpp.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "ulpgauge/subjects/source/lift/program/functions.hpp"
#include "ulpgauge/subjects/source/lift/program/llvm.hpp"
#include "ulpgauge/subjects/source/lift/program/memory.hpp"

namespace ulpgauge::lifter {

/// The order in which a function's blocks are run. Making one puts the function in loop-closed SSA
/// form, without switches, invokes or irreducible loops.
struct Schedule {
  explicit Schedule(llvm::Function& function);

  llvm::LoopInfo loops;
  /// For each loop, and for null: its own blocks and the headers of the loops just inside it, each
  /// after all that lead to it.
  std::map<const llvm::Loop*, std::vector<llvm::BasicBlock*>> order;
  /// The blocks from which the function can return. The others are failed assertions and panics.
  llvm::SmallPtrSet<const llvm::BasicBlock*, 16> returning;
};

using Schedules = std::map<const llvm::Function*, Schedule>;

/// A branch on a float sends a path down each arm. A block waits for all the paths that can reach
/// it, and runs once on their merge, so the work is that of the unrolled code and not of its paths.
class Interpreter {
public:
  Interpreter(llvm::Module& module, Schedules& schedules, const Libm& libm, Values& values,
              Memory& memory)
      : module_(module), data_layout_(module.getDataLayout()), schedules_(schedules), libm_(libm),
        values_(values), memory_(memory) {}

  /// Runs what C++ runs before `main`.
  void initialise_globals();
  /// Throws PathEnds if no path returns.
  Term call(llvm::Function& function, const std::vector<Term>& arguments);
  /// Notes a side effect if this function or another can change what the next call reads. Gives
  /// the names of the variables, other than constants, whose initial values were read.
  std::vector<std::string> check_for_state();
  /// After that, the first cause by which one call of this function changes the next.
  [[nodiscard]] std::optional<std::size_t> kept_state() const { return kept_state_; }

  [[nodiscard]] unsigned width_of(llvm::Type* type) const;
  void go_to(const llvm::DISubprogram* program);

private:
  struct Path {
    /// Null when it has returned.
    const llvm::BasicBlock* block;
    Term guard;
    Contents contents;
    /// Those of the block's phis, or the one returned.
    std::vector<Term> values;
  };

  struct Frame {
    const Schedule& schedule;
    /// The paths share these. A value outlives its pass through a loop only in a phi.
    llvm::DenseMap<const llvm::Value*, Term> registers;
    std::vector<Path> waiting;
    std::vector<std::size_t> locals;
    Place place;
  };

  void run_blocks(const llvm::Loop* loop);
  void run_loop(const llvm::Loop& loop);
  void run_block(llvm::BasicBlock& block);
  std::optional<std::vector<Term>> enter(const llvm::BasicBlock* block);
  void branch(const llvm::BranchInst& instruction);
  void send(const llvm::BasicBlock& from, const llvm::BasicBlock& to, Term guard,
            Contents contents);
  void abandon(const std::string& why);
  void go_to(const llvm::Instruction& instruction);
  std::uint32_t file_number(llvm::StringRef name);

  Term value_of(const llvm::Value* value);
  Term constant(const llvm::Constant& value);
  Term address_of(const llvm::GlobalObject& global);
  std::pair<std::int64_t, Term> initial_value(const llvm::Constant& value, std::int64_t offset);
  void spoil_globals_of(llvm::Function& function);
  void finish_static(Term guard);
  void visit_owned(std::size_t variable, const std::function<void(std::size_t)>& visit);
  bool is_read_and_written(std::size_t object);
  void note_state(const llvm::GlobalObject& variable);
  Operand operand_of(const llvm::Value* value);
  Term evaluate(const llvm::Operator& operation);
  Term lane_result(const llvm::Operator& operation, const std::vector<Term>& x, unsigned width);
  Term compare(llvm::CmpInst::Predicate predicate, Term a, Term b);
  Term element_address(const llvm::GEPOperator& operation);
  Term rearrange(const llvm::Operator& operation);
  unsigned offset_in(llvm::Type* type, llvm::ArrayRef<unsigned> indices) const;
  std::int64_t size_of(const llvm::Value* value);

  Term call(const llvm::CallInst& instruction);
  std::optional<Term> call_memory(const llvm::CallInst& instruction, llvm::StringRef name);
  std::optional<Term> call_with_results(const llvm::CallInst& instruction, llvm::StringRef name);
  std::optional<Term> fold_integers(const llvm::CallInst& instruction);
  Term call_external(const llvm::CallInst& instruction, llvm::StringRef name);
  Term call_unknown(const llvm::CallInst& instruction, const std::string& cause);

  llvm::Module& module_;
  const llvm::DataLayout& data_layout_;
  Schedules& schedules_;
  const Libm& libm_;
  Values& values_;
  Memory& memory_;
  std::deque<Frame> frames_;
  llvm::DenseMap<const llvm::Value*, Term> constants_;
  std::map<std::size_t, const llvm::GlobalObject*> globals_;
  std::optional<std::size_t> kept_state_;
  llvm::DenseMap<const llvm::DIFile*, std::optional<std::uint32_t>> files_;
};

} // namespace ulpgauge::lifter
