#include "ulpgauge/subjects/source/lift/program/prepare.hpp"

#include <algorithm>
#include <map>

#include <llvm/Demangle/Demangle.h>

namespace ulpgauge::lifter {
namespace {

using namespace llvm;

/// Whether a call is to fmin or fmax, which may give either zero when they meet both.
std::optional<CmpInst::Predicate> as_min_or_max(const CallInst& call) {
  const Function* const callee = call.getCalledFunction();
  if (callee == nullptr || !callee->isDeclaration() || call.arg_size() != 2 ||
      !call.getType()->isFPOrFPVectorTy()) {
    return std::nullopt;
  }
  for (const std::string end : {"min", "max"}) {
    const StringRef name = callee->getName();
    if (name.starts_with("llvm." + end + "num.") || name == 'f' + end || name == 'f' + end + 'f' ||
        name == 'f' + end + 'l' ||
        (name.starts_with("llvm." + end + "imumnum.") && call.hasNoSignedZeros())) {
      return end == "min" ? CmpInst::FCMP_OLT : CmpInst::FCMP_OGT;
    }
  }
  return std::nullopt;
}

/// Null if the call can stay.
Value* replacement(CallInst& call) {
  IRBuilder<> builder(&call);
  if (call.getIntrinsicID() == Intrinsic::fmuladd) {
    builder.setFastMathFlags(call.getFastMathFlags());
    Value* const product = builder.CreateFMul(call.getArgOperand(0), call.getArgOperand(1));
    return builder.CreateFAdd(product, call.getArgOperand(2));
  }
  const auto beats = as_min_or_max(call);
  if (!beats) {
    return nullptr;
  }
  Value* a = call.getArgOperand(0);
  Value* b = call.getArgOperand(1);
  if (isa<Constant>(b)) {
    std::swap(a, b);
  }
  Value* const better = builder.CreateSelect(builder.CreateFCmp(*beats, b, a), b, a);
  return builder.CreateSelect(builder.CreateFCmpUNO(a, a), b, better);
}

void settle(Function& function) {
  function.removeFnAttr(Attribute::OptimizeNone);
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    if (isa<FPMathOperator>(instruction)) {
      instruction.setHasAllowContract(false);
    }
    auto* const call = dyn_cast<CallInst>(&instruction);
    if (Value* const value = call == nullptr ? nullptr : replacement(*call)) {
      call->replaceAllUsesWith(value);
      call->eraseFromParent();
    }
  }
}

/// A native build does not link Rust's standard library. So its panics become traps, and the rest,
/// which mostly formats a panic's message, may be absent.
void stand_in_for_rust(Function& function) {
  const StringRef name = function.getName();
  const bool is_personality = name == "rust_eh_personality";
  if (!function.isDeclaration() ||
      !(is_personality || name.starts_with("_R") || name.starts_with("_ZN4core") ||
        name.starts_with("_ZN3std") || name.starts_with("_ZN5alloc"))) {
    return;
  }
  if (!is_personality && !function.doesNotReturn()) {
    function.setLinkage(GlobalValue::ExternalWeakLinkage);
    return;
  }
  function.setLinkage(GlobalValue::InternalLinkage);
  IRBuilder<> builder(BasicBlock::Create(function.getContext(), "", &function));
  builder.CreateIntrinsic(Intrinsic::trap, {});
  builder.CreateUnreachable();
}

StringRef last_part(StringRef path) { return path.substr(path.rfind('/') + 1); }

/// With its namespaces and classes. It is empty for a function that users cannot name.
std::string qualified_name(const DISubprogram& program) {
  const DICompileUnit& unit = *program.getUnit();
  const auto [file, crate] = unit.getFilename().split("/@/");
  if (last_part(program.getFilename()) != last_part(file) || program.isArtificial() ||
      program.getName().starts_with("{")) {
    return "";
  }
  std::string name = program.getName().str();
  for (const DIScope* scope = program.getScope(); scope != nullptr; scope = scope->getScope()) {
    if (isa<DILocalScope>(scope)) {
      return "";
    }
    const bool is_crate = !crate.empty() && scope->getScope() == nullptr;
    if (!is_crate && !scope->getName().empty() && !scope->getName().starts_with("{")) {
      name = scope->getName().str() + "::" + name;
    }
  }
  return name;
}

/// "(float,float)", and "const" for such a method; empty if the symbol does not say.
std::string parameter_list(StringRef symbol) {
  const std::string whole = demangle(symbol);
  const std::size_t start =
      whole.find('(', whole.find(readable_name(symbol)) + readable_name(symbol).size());
  std::string list = start == std::string::npos ? "" : whole.substr(start);
  for (std::size_t at = 0; (at = list.find(", ", at)) != std::string::npos;) {
    list.erase(++at, 1);
  }
  return list;
}

struct Entry {
  std::string name;
  Function* function;
  unsigned line;
};

std::vector<Entry> own_functions(Module& module) {
  std::vector<Entry> entries;
  std::map<std::string, int> counts;
  const bool has_debug_information = !module.debug_compile_units().empty();
  for (Function& function : module) {
    const DISubprogram* const program = function.getSubprogram();
    if (function.isDeclaration() || (program == nullptr && has_debug_information) ||
        function.getSection() == ".text.startup") {
      continue;
    }
    const std::string name =
        program == nullptr ? readable_name(function.getName()) : qualified_name(*program);
    if (!name.empty()) {
      entries.push_back({name, &function, program == nullptr ? 0 : program->getLine()});
      ++counts[name];
    }
  }
  for (Entry& entry : entries) {
    entry.name += counts[entry.name] > 1 ? parameter_list(entry.function->getName()) : "";
  }
  std::ranges::stable_sort(entries, {}, &Entry::line);
  return entries;
}

} // namespace

std::string readable_name(StringRef symbol) {
  ItaniumPartialDemangler demangler;
  const std::string text = symbol.str();
  if (demangler.partialDemangle(text.c_str()) || !demangler.isFunction()) {
    return demangle(text);
  }
  const std::unique_ptr<char, void (*)(void*)> name(demangler.getFunctionName(nullptr, nullptr),
                                                    std::free);
  return name.get();
}

json::Array prepare(Module& module) {
  // The same source gives the same module, in whichever folder it lies.
  module.setSourceFileName(last_part(module.getSourceFileName()).str());
  json::Array list;
  for (const auto& [name, function, line] : own_functions(module)) {
    const DISubprogram* const program = function->getSubprogram();
    list.push_back(json::Object{
        {"name", name},
        {"symbol", function->getName()},
        {"file", program == nullptr ? "" : program->getFilename()},
        {"line", line},
        {"is_local", function->isDiscardableIfUnused() || function->hasHiddenVisibility()}});
    function->setLinkage(GlobalValue::ExternalLinkage);
    function->setVisibility(GlobalValue::DefaultVisibility);
    function->setComdat(nullptr);
  }
  for (Function& function : module) {
    settle(function);
    stand_in_for_rust(function);
  }
  return list;
}

} // namespace ulpgauge::lifter
