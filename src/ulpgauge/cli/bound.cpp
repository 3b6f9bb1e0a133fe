#include <algorithm>
#include <cmath>
#include <cstdio>

#include <fmt/core.h>

#include "ulpgauge/cli/verb.hpp"
#include "ulpgauge/io/json_tree.hpp"
#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/study/absolute_bound.hpp"
#include "ulpgauge/subjects/fpcore/core.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::cli {
namespace {

using Kind = JsonTree::Kind;

JsonTree number(const std::string& key, double value, mpfr_rnd_t direction) {
  return {std::isfinite(value) ? Kind::number : Kind::string, to_decimal(value, 17, direction),
          key};
}

JsonTree to_json(const fpcore::Core& core, const AbsoluteBound& result) {
  JsonTree worst{.key = "worst"};
  if (result.worst) {
    JsonTree inputs{Kind::object, "", "inputs"};
    for (const auto& [name, value] : result.worst->inputs) {
      inputs.children.push_back({Kind::string, value, name});
    }
    worst.kind = Kind::object;
    worst.children = {number("lo", result.worst->error.lo, MPFR_RNDD),
                      number("hi", result.worst->error.hi, MPFR_RNDU), inputs};
  }
  return {.kind = Kind::object,
          .children = {{Kind::string, core.name, "name"},
                       result.bound ? number("bound", *result.bound, MPFR_RNDU)
                                    : JsonTree{.key = "bound"},
                       worst,
                       {Kind::string, result.detail, result.bound ? "method" : "reason"},
                       {Kind::boolean, core.unsupported.empty() ? "false" : "true", "skipped"}}};
}

void print(const fpcore::Core& core, const AbsoluteBound& result) {
  fmt::print("{} ({})\n", printable(core.name), core.kernel.default_format.name());
  if (result.bound) {
    fmt::print("  proved   error <= {}  ({})\n", to_decimal(*result.bound, 4, MPFR_RNDU),
               result.detail);
  } else {
    fmt::print("  no bound: {}\n", result.detail);
  }
  if (result.worst) {
    const double reached = result.worst->error.lo;
    std::vector<std::string> inputs;
    for (const auto& [name, value] : result.worst->inputs) {
      inputs.push_back(fmt::format("{} = {}", name, value));
    }
    fmt::print("  witness  error >= {}{}{}\n", to_decimal(reached, 4, MPFR_RNDD),
               inputs.empty() ? "" : "  at ", join(inputs, ", "));
    if (result.bound && reached > 0) {
      fmt::print("  ratio    {}\n", to_decimal(*result.bound / reached, 3, MPFR_RNDU));
    }
  }
  if (core.condition) {
    fmt::print("  note     only the box in :pre is used for the bound\n");
  }
}

/// Applies one `--at NAME=VALUE`.
void pin(const std::string& text, fpcore::Core& core) {
  const std::size_t equals = text.rfind('=');
  const auto value = equals == std::string::npos
                         ? std::nullopt
                         : parse_number(text.substr(equals + 1), core.kernel.default_format);
  if (!value || !value->is_finite() || *value != value->to_double()) {
    throw InputError("write NAME=VALUE, with a finite value that a double can hold");
  }
  const std::string name = text.substr(0, equals);
  const std::vector<std::string> names = columns_of(core.kernel.inputs);
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) {
    throw InputError(unknown_name("argument", name, names));
  }
  core.box[static_cast<std::size_t>(found - names.begin())] = {value->to_double(),
                                                               value->to_double()};
  core.condition.reset();
}

std::vector<fpcore::Core> chosen_cores(const Arguments& arguments) {
  const std::string file = arguments.text("FILE");
  std::vector<fpcore::Core> cores = fpcore::read_cores(file);
  if (arguments.has("--name")) {
    cores = {at_place(printable(file),
                      [&] { return fpcore::find_core(cores, arguments.text("--name")); })};
  }
  for (fpcore::Core& core : cores) {
    core.kernel.default_format = arguments.format(core.kernel.default_format);
    for (const std::string& text : arguments.list("--at")) {
      if (core.unsupported.empty()) {
        at_place("--at " + quote(text), [&] { pin(text, core); });
      }
    }
  }
  return cores;
}

int run(const Arguments& arguments) {
  JsonTree list{Kind::array};
  std::size_t analysed = 0;
  std::size_t unbounded = 0;
  for (const fpcore::Core& core : chosen_cores(arguments)) {
    AbsoluteBound result{.detail = "it uses " + core.unsupported + ", which is not supported"};
    if (core.unsupported.empty()) {
      result = bound_absolute_error(core.kernel, core.box, core.condition);
      ++analysed;
      unbounded += result.bound ? 0U : 1U;
    } else {
      fmt::print(stderr, "{}: skipped {}: {}\n", core.place, quote(core.name), result.detail);
    }
    if (arguments.has("--json")) {
      list.children.push_back(to_json(core, result));
    } else if (core.unsupported.empty()) {
      print(core, result);
    }
  }
  if (arguments.has("--json")) {
    fmt::print("{}\n", print_json(list));
  }
  if (unbounded > 0) {
    fmt::print(stderr,
               "no bound for {} of {} cores; a :pre box that keeps clear of the reason given may "
               "allow one\n",
               unbounded, analysed);
  }
  return exit_code(analysed > 0 && unbounded == 0 ? Outcome::as_expected : Outcome::open);
}

} // namespace

Verb bound_verb() {
  return {"bound",
          "Prove a bound on the absolute error of FPCore formulas, and search for a witness",
          {{Parameter::Kind::required, "FILE", "An FPCore file"},
           {Parameter::Kind::option, "--name", "Only the core of this name"},
           {Parameter::Kind::option, "--format", "In place of the core's :precision"},
           {Parameter::Kind::repeated_option, "--at", "NAME=VALUE: fix an argument, despite :pre"},
           {Parameter::Kind::flag, "--json", "Print the results as JSON"}},
          run};
}

} // namespace ulpgauge::cli
