// ulpgauge-lift, the only program that links LLVM. The library runs it with a file of IR and a
// request in JSON, and reads the answer, in JSON too, from standard output.
#include <algorithm>
#include <set>

#include <fmt/core.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>

#include "ulpgauge/subjects/source/lift/program/interpreter.hpp"
#include "ulpgauge/subjects/source/lift/program/parameters.hpp"
#include "ulpgauge/subjects/source/lift/program/prepare.hpp"
#include "ulpgauge/subjects/source/lift/protocol.hpp"
#include "ulpgauge/support/error.hpp"

namespace ulpgauge::lifter {
namespace {

using namespace llvm;
using Groups = std::vector<ColumnGroup>;

struct Request {
  Libm libm;
  WholeNumbers given;
  bool changes_format = false;
};

/// Each column is its name and its node.
json::Array groups_json(const Groups& groups) {
  json::Array list;
  for (const ColumnGroup& group : groups) {
    json::Array columns;
    for (const Column& column : group.columns) {
      columns.push_back(json::Array{column.name, column.node});
    }
    list.push_back(json::Object{{"name", group.name},
                                {"type", group.type},
                                {"row_length", group.row_length},
                                {"columns", std::move(columns)}});
  }
  return list;
}

/// The nodes that the roots need, each as [node, op, type, file, line, operands, literal].
json::Array nodes_json(const Graph& graph, const std::vector<Node>& roots) {
  std::vector<bool> needed(graph.size());
  for (const Node root : roots) {
    needed[root] = true;
  }
  json::Array list;
  for (auto node = static_cast<Node>(graph.size()); node-- > 0;) {
    if (const Operation& each = graph[node]; needed[node]) {
      for (const Node operand : each.operands) {
        needed[operand] = true;
      }
      list.push_back(json::Array{node, static_cast<int>(each.op), each.type, each.place.file,
                                 each.place.line, json::Array(each.operands), each.literal});
    }
  }
  std::reverse(list.begin(), list.end());
  return list;
}

/// The interpretation of one function.
class Run {
public:
  Run(Function& function, const Parameters& parameters, Schedules& schedules,
      const Request& request)
      : function_(function), parameters_(parameters), arguments_(values_, memory_, request.given),
        interpreter_(*function.getParent(), schedules, request.libm, values_, memory_) {
    values_.changes_format = request.changes_format;
  }

  json::Object answer(const std::string& adapter_name) {
    try {
      interpret();
      return describe(adapter_name);
    } catch (const PathEnds& end) {
      values_.graph.refuse(end.why);
    } catch (const LimitError& error) {
      values_.graph.refuse(fmt::format("the function needs more than {} {}, which is the limit",
                                       error.limit, error.what));
    }
  }

private:
  void interpret() {
    interpreter_.go_to(function_.getSubprogram());
    interpreter_.initialise_globals();
    interpreter_.go_to(function_.getSubprogram());
    for (const Region& region : parameters_.regions) {
      arguments_.add(region);
    }
    // All of a parameter is an input, whether or not the ABI puts it in registers.
    for (std::size_t k = 1; k < parameters_.regions.size(); ++k) {
      memory_.load(address(k), static_cast<unsigned>(parameters_.regions[k].layout->size * 8));
    }
    std::vector<Term> operands;
    for (const Argument& argument : function_.args()) {
      const Passing& passing = parameters_.passing[argument.getArgNo()];
      const Term at = address(passing.region, passing.offset);
      operands.push_back(
          passing.is_address ? at : memory_.load(at, interpreter_.width_of(argument.getType())));
    }
    memory_.store(address(0), interpreter_.call(function_, operands));
    variables_ = interpreter_.check_for_state();
    interpreter_.go_to(function_.getSubprogram());
  }

  Term address(std::size_t region, std::int64_t offset = 0) {
    return memory_.address(arguments_.regions[region].object, offset);
  }

  json::Object describe(const std::string& adapter_name) {
    const Graph& graph = values_.graph;
    const auto [inputs, outputs] = arguments_.groups();
    std::optional<std::size_t> cause = memory_.side_effect;
    if (outputs.empty()) {
      graph.refuse("the function neither returns a floating-point number nor writes one to a "
                   "parameter" +
                   (cause ? ", unless through " + graph.causes[*cause].what : ""));
    }
    const auto is_behind_pointer = [](const Region& region) {
      return region.kind == Region::pointed_to || region.kind == Region::referred_to;
    };
    std::vector<Node> roots;
    json::Object used;
    json::Object result{{"inputs", groups_json(inputs)},
                        {"outputs", groups_json(outputs)},
                        {"files", json::Array(graph.files)},
                        {"variables", json::Array(variables_)},
                        {"has_pointers", count_if(arguments_.regions, is_behind_pointer) > 1},
                        {"adapter", adapter(adapter_name, function_, parameters_, arguments_,
                                            memory_, inputs, outputs)}};
    for (const auto& [name, value] : arguments_.used) {
      used[name] = value;
    }
    result["used"] = std::move(used);
    if (values_.termination && !graph[*values_.termination].cause) {
      result["termination"] = *values_.termination;
    }
    if (values_.termination) {
      roots.push_back(*values_.termination);
    }
    for (const ColumnGroup& group : outputs) {
      for (const Column& column : group.columns) {
        roots.push_back(column.node);
      }
    }
    for (const Node root : roots) {
      if (const auto own = graph[root].cause) {
        cause = std::min(*own, cause.value_or(*own));
      }
    }
    if (const std::optional<std::size_t> state = interpreter_.kept_state()) {
      result["state"] = graph.causes[*state].what;
    }
    if (cause) {
      result["no_meaning"] = graph.causes[*cause].what;
      result["place"] = graph.text_of(graph.causes[*cause].place);
      std::erase_if(roots, [&](Node root) { return graph[root].cause.has_value(); });
    }
    result["nodes"] = nodes_json(graph, roots);
    return result;
  }

  Function& function_;
  const Parameters& parameters_;
  Values values_;
  Memory memory_{values_};
  Arguments arguments_;
  Interpreter interpreter_;
  std::vector<std::string> variables_;
};

json::Value lift(Module& module, const json::Object& text) {
  Request request;
  request.changes_format = *text.getBoolean("changes_format");
  for (const auto& [name, row] : *text.getObject("libm")) {
    const json::Array& entries = *row.getAsArray();
    request.libm[name.str()] = {static_cast<Op>(*entries[0].getAsInteger()),
                                *entries[1].getAsUINT64()};
  }
  for (const auto& [name, value] : *text.getObject("given")) {
    request.given[name.str()] = *value.getAsInteger();
  }
  // Parameters are found first, because interpreting a function simplifies it and its callees.
  const json::Array& wanted = *text.getArray("functions");
  std::vector<Function*> functions;
  std::deque<Parameters> parameters;
  for (const json::Value& entry : wanted) {
    const StringRef symbol = *(*entry.getAsArray())[0].getAsString();
    functions.push_back(module.getFunction(symbol));
    if (functions.back() == nullptr || functions.back()->isDeclaration()) {
      throw InputError("there is no function " + symbol.str());
    }
    parameters.emplace_back(*functions.back());
  }
  Schedules schedules;
  json::Array answers;
  for (std::size_t k = 0; k < functions.size(); ++k) {
    const StringRef adapter_name = *(*wanted[k].getAsArray())[1].getAsString();
    answers.push_back(
        Run(*functions[k], parameters[k], schedules, request).answer(adapter_name.str()));
  }
  return answers;
}

json::Value prepare_file(Module& module, StringRef output) {
  std::string faults;
  if (raw_string_ostream stream(faults); verifyModule(module, &stream)) {
    throw InputError("the IR is not valid: " + faults);
  }
  if (module.getDataLayout().isBigEndian() || module.getDataLayout().getPointerSize() != 8) {
    throw InputError("the IR is not for a little-endian machine with 64-bit addresses");
  }
  json::Object result{{"functions", prepare(module)}, {"producer", "LLVM IR"}};
  const NamedMDNode* const ident = module.getNamedMetadata("llvm.ident");
  if (ident != nullptr && ident->getNumOperands() > 0) {
    result["producer"] = cast<MDString>(ident->getOperand(0)->getOperand(0))->getString();
  }
  std::error_code error;
  raw_fd_ostream file(output, error);
  if (error) {
    throw InputError("cannot write " + output.str() + ": " + error.message());
  }
  WriteBitcodeToFile(module, file);
  return result;
}

void serve(StringRef file, const json::Object& request) {
  LLVMContext context;
  SMDiagnostic diagnostic;
  const std::unique_ptr<Module> module = parseIRFile(file, diagnostic, context);
  if (!module) {
    std::string message;
    raw_string_ostream stream(message);
    diagnostic.print(nullptr, stream, false);
    throw InputError(message);
  }
  const auto output = request.getString("prepare");
  outs() << (output ? prepare_file(*module, *output) : lift(*module, request));
}

} // namespace
} // namespace ulpgauge::lifter

int main(int count, char** words) {
  auto request = llvm::json::parse(count == 3 ? words[2] : "");
  const llvm::json::Object* const object = request ? request->getAsObject() : nullptr;
  if (object == nullptr || object->getInteger("protocol") != ulpgauge::source::protocol) {
    llvm::consumeError(request.takeError());
    llvm::errs()
        << "ulpgauge-lift is run by the ulpgauge that it was built with, and not by hand\n";
    return 1;
  }
  try {
    ulpgauge::lifter::serve(words[1], *object);
    return 0;
  } catch (const ulpgauge::InputError& error) {
    llvm::errs() << error.what();
    return ulpgauge::source::refused;
  }
}
