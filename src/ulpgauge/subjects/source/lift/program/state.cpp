// Global and static variables: their initialisers, and whether one call can change the next.
#include <algorithm>
#include <set>

#include "ulpgauge/subjects/source/lift/program/interpreter.hpp"
#include "ulpgauge/subjects/source/lift/program/prepare.hpp"
#include "ulpgauge/support/error.hpp"

namespace ulpgauge::lifter {

using namespace llvm;

namespace {

/// The C++ variable _ZX has the guard _ZGVX, which only says that it has been initialised.
constexpr StringLiteral guard_prefix = "_ZGV";

/// Whether it is a function's static variable that the first call initialises.
bool has_lazy_initialiser(const GlobalObject& variable) {
  const StringRef name = variable.getName();
  return name.starts_with("_ZZ") &&
         variable.getParent()->getNamedGlobal((guard_prefix + name.drop_front(2)).str()) != nullptr;
}

/// A function, other than an initialiser, that plainly writes to this address or beyond it.
const Function* writer_of(const Value& address) {
  for (const User* const user : address.users()) {
    const auto* const store = dyn_cast<StoreInst>(user);
    const auto* const block = dyn_cast<MemIntrinsic>(user);
    const Function* writer = isa<GEPOperator>(user) ? writer_of(*user) : nullptr;
    if ((store != nullptr && store->getPointerOperand() == &address) ||
        (block != nullptr && block->getRawDest() == &address)) {
      writer = cast<Instruction>(user)->getFunction();
    }
    if (writer != nullptr && !writer->getName().starts_with("__cxx_global_var_init")) {
      return writer;
    }
  }
  return nullptr;
}

bool reads_an_input(const Graph& graph, Node root) {
  std::set<Node> seen{root};
  for (std::vector<Node> pending{root}; !pending.empty();) {
    const Operation& operation = graph[pending.back()];
    pending.pop_back();
    if (operation.op == Op::input && !operation.cause) {
      return true;
    }
    std::ranges::copy_if(operation.operands, std::back_inserter(pending),
                         [&](Node node) { return seen.insert(node).second; });
  }
  return false;
}

/// A test of constants is decided at once, so every choice does.
bool depends_on_an_input(const Values& values, Term term) {
  const TermData data = values[term];
  switch (data.kind) {
  case Kind::real:
  case Kind::whole: return reads_an_input(values.graph, static_cast<Node>(data.value));
  case Kind::slice: return depends_on_an_input(values, data.first);
  case Kind::pair:
    return depends_on_an_input(values, data.first) || depends_on_an_input(values, data.second);
  default: return data.kind == Kind::choice;
  }
}

} // namespace

/// An initialiser that cannot be followed makes only the variables that it names opaque.
void Interpreter::initialise_globals() {
  for (Function& function : module_) {
    if (!function.getName().starts_with("__cxx_global_var_init")) {
      continue;
    }
    try {
      call(function, {});
    } catch (const InputError&) {
      memory_.note_side_effect("");
    } catch (const PathEnds&) {
      memory_.note_side_effect("");
    }
    frames_.clear();
    values_.guard = yes;
    if (std::exchange(memory_.side_effect, std::nullopt)) {
      spoil_globals_of(function);
    }
    memory_.commit();
  }
}

void Interpreter::spoil_globals_of(Function& function) {
  go_to(function.getSubprogram());
  for (const Instruction& instruction : instructions(function)) {
    for (const Value* const operand : instruction.operand_values()) {
      const auto* const global = dyn_cast<GlobalVariable>(operand->stripInBoundsOffsets());
      if (global != nullptr && global->hasInitializer() && !global->isConstant()) {
        const std::string name = readable_name(global->getName());
        memory_.spoil(memory_.locate(value_of(global)).first,
                      values_.opaque(8, "the initialiser of '" + name + "'"));
      }
    }
  }
}

/// Later calls find a static variable as its initialiser left it, so that becomes its state before
/// this call too.
void Interpreter::finish_static(Term guard) {
  const auto flag = globals_.find(memory_.locate(guard).first);
  if (flag == globals_.end() || !flag->second->getName().starts_with(guard_prefix)) {
    return;
  }
  memory_.store(guard, values_.integer(8, 1));
  memory_.commit(flag->first);
  const GlobalVariable* const variable =
      module_.getNamedGlobal("_Z" + flag->second->getName().drop_front(guard_prefix.size()).str());
  if (variable == nullptr) {
    return;
  }
  const std::size_t own = memory_.locate(value_of(variable)).first;
  visit_owned(own, [&](std::size_t object) {
    if (object != own && memory_[object].source) {
      return;
    }
    memory_.commit(object);
    if (any_of(memory_[object].initial,
               [&](const auto& cell) { return depends_on_an_input(values_, cell.second.value); })) {
      note_state(*variable);
    }
  });
}

/// Visits a variable, and then what it pointed to before the call, other variables aside.
void Interpreter::visit_owned(std::size_t variable, const std::function<void(std::size_t)>& visit) {
  std::set<std::size_t> seen;
  for (std::vector<std::size_t> pending{variable}; !pending.empty();) {
    const std::size_t owner = pending.back();
    pending.pop_back();
    visit(owner);
    for (const auto& cell : memory_[owner].initial) {
      const auto [object, offset] = memory_.locate(cell.second.value);
      if (object != 0 && offset >= 0 && offset <= memory_[object].size &&
          !globals_.contains(object) && seen.insert(object).second) {
        pending.push_back(object);
      }
    }
  }
}

/// Whether some byte was read as the call found it, and is written.
bool Interpreter::is_read_and_written(std::size_t object) {
  const std::vector<bool>& read = memory_[object].read;
  const auto was_read = [&](const auto& cell) {
    const std::int64_t offset = cell.first;
    const std::int64_t end =
        std::min(offset + values_.width(cell.second.value) / 8, std::ssize(read));
    return offset < end && std::count(read.begin() + offset, read.begin() + end, true) > 0;
  };
  const auto cells = memory_.contents.find(object);
  return cells != memory_.contents.end() && any_of(*cells->second, was_read);
}

void Interpreter::note_state(const GlobalObject& variable) {
  const std::string cause = "the variable '" + readable_name(variable.getName()) +
                            "', which keeps state from one call to the next";
  memory_.note_side_effect(cause);
  kept_state_ = kept_state_.value_or(values_.graph.add_cause(cause));
}

std::vector<std::string> Interpreter::check_for_state() {
  std::vector<std::string> names;
  for (const auto& entry : globals_) {
    const Object& own = memory_[entry.first];
    const GlobalObject& global = *entry.second;
    if (own.read.empty() || global.getName().starts_with(guard_prefix)) {
      continue;
    }
    values_.graph.place = own.first_read;
    visit_owned(entry.first, [&](std::size_t object) {
      if (is_read_and_written(object)) {
        note_state(global);
      }
    });
    if (has_lazy_initialiser(global)) {
      continue;
    }
    const std::string& name = names.emplace_back(readable_name(global.getName()));
    if (const Function* const writer = writer_of(global)) {
      memory_.note_side_effect("the variable '" + name + "', which '" +
                               readable_name(writer->getName()) + "' can change between calls");
    }
  }
  return names;
}

} // namespace ulpgauge::lifter
