#include <algorithm>
#include <cstdio>

#include <fmt/core.h>

#include "ulpgauge/cli/results_output.hpp"
#include "ulpgauge/io/json_writer.hpp"
#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/report/wording.hpp"
#include "ulpgauge/study/absolute_bound.hpp"
#include "ulpgauge/study/replay.hpp"
#include "ulpgauge/subjects/fpcore/core.hpp"
#include "ulpgauge/subjects/registry.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::cli {
namespace {

/// A core, and the inputs that its bound is to cover.
struct Core : NamedKernel {
  AllowedBox box;
};

/// From "NAME=VALUE", whatever :pre says.
void fix_argument(const std::string& assignment, Core& core) {
  const std::size_t equals = assignment.rfind('=');
  const auto value = equals == std::string::npos
                         ? std::nullopt
                         : parse_number(assignment.substr(equals + 1), core.kernel.default_format);
  if (!value || !value->is_finite()) {
    throw InputError("write NAME=VALUE, with a finite value");
  }
  const std::string name = assignment.substr(0, equals);
  const std::vector<std::string> names = columns_of(core.kernel.inputs);
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) {
    throw InputError(unknown_name("argument", name, names));
  }
  core.box.ranges[static_cast<std::size_t>(found - names.begin())] = {*value, *value};
  core.box.is_whole = true;
}

/// The claim of an unsupported core has only the reason, in `proof_detail`.
ClaimResult bound_core(const Core& core, const std::string& file) {
  if (!core.unsupported.empty()) {
    return {.proof_detail = "it uses " + core.unsupported + ", which is not supported"};
  }
  ClaimResult claim = bound_absolute_error(core.kernel, core.box);
  claim.name = core.name;
  // A bare name could be taken for that of a built-in kernel.
  claim.kernel = std::filesystem::path(file).filename().string() + '#' + core.name;
  claim.note +=
      !core.box.is_whole && claim.worst ? " The witness also meets the rest of :pre." : "";
  claim.note += claim.proved_ulps ? "" : " No bound: " + claim.proof_detail + '.';
  if (claim.worst) {
    claim.worst->replay = replay_command({Replay::Verb::bound, file, {"--name=" + core.name}},
                                         claim, claim.worst->inputs);
  }
  return claim;
}

std::string bound_text(const Core& core, const ClaimResult& claim) {
  const std::optional<double>& bound = claim.proved_ulps;
  std::string text = fmt::format("{} ({})\n", printable(core.name), claim.format);
  text += bound ? fmt::format("  proved   error <= {}  ({})\n", to_decimal(*bound, 4, MPFR_RNDU),
                              claim.proof_detail)
                : fmt::format("  no bound: {}\n", claim.proof_detail);
  if (claim.worst) {
    const double reached = claim.worst->error.lo;
    text += fmt::format("  witness  error >= {}{}{}\n", to_decimal(reached, 4, MPFR_RNDD),
                        claim.worst->inputs.empty() ? "" : "  at ",
                        report::listed(claim.worst->inputs));
    if (bound && reached > 0) {
      text += fmt::format("  ratio    {}\n", to_decimal(*bound / reached, 3, MPFR_RNDU));
    }
  }
  return text +
         (core.box.is_whole ? "" : "  note     only the box in :pre is used for the bound\n");
}

json::Object bound_json(const NamedKernel& core, const ClaimResult& claim) {
  const std::optional<Witness>& worst = claim.worst;
  json::Object field;
  field("name", core.kernel.name);
  field("bound", claim.proved_ulps ? json::upper_bound(*claim.proved_ulps) : json::Text());
  field("worst",
        worst ? json::outward(worst->error)("inputs", worst->inputs).text() : json::Text());
  field(claim.proved_ulps ? "method" : "reason", claim.proof_detail);
  field("skipped", !core.unsupported.empty());
  return field;
}

std::vector<Core> chosen_cores(const Arguments& arguments) {
  const std::string file = arguments.text("FILE");
  std::vector<NamedKernel> chosen =
      is_kernel_file(file) ? resolve_kernels(file) : fpcore::read_cores(file);
  if (arguments.has("--name")) {
    chosen = {at_place(printable(file),
                       [&] { return fpcore::find_core(chosen, arguments.text("--name")); })};
  }
  std::vector<Core> cores;
  for (NamedKernel& named : chosen) {
    Format& format = named.kernel.default_format;
    format = arguments.format(format);
    Core& core = cores.emplace_back(Core{named, allowed_box(named.kernel, format)});
    for (const std::string& text : arguments.list("--at")) {
      if (core.unsupported.empty()) {
        at_place("--at " + quote(text), [&] { fix_argument(text, core); });
      }
    }
  }
  return cores;
}

int run(const Arguments& arguments) {
  const std::filesystem::path file = file_of(arguments.text("FILE"));
  const std::vector<Core> cores = chosen_cores(arguments);
  const ResultsOutput output(arguments, file, {file});
  Results results{.title = "Absolute error of " + file.filename().string(),
                  .kernel = file.filename(),
                  .format = cores.front().kernel.default_format.name(),
                  .seed = absolute_bound_seed};
  std::vector<json::Object> list;
  std::size_t unbounded = 0;
  for (const Core& core : cores) {
    ClaimResult claim = bound_core(core, file);
    list.push_back(bound_json(core, claim));
    if (!core.unsupported.empty()) {
      fmt::print(stderr, "{}: skipped {}: {}\n", core.place, quote(core.name), claim.proof_detail);
      results.description += fmt::format("Skipped {}: {}. ", quote(core.name), claim.proof_detail);
      continue;
    }
    print_and_go_on(arguments.has("--json") ? "" : bound_text(core, claim));
    unbounded += claim.proved_ulps ? 0U : 1U;
    results.claims.push_back(std::move(claim));
  }
  if (arguments.has("--json")) {
    print_and_go_on(json::print(list).text + '\n');
  }
  if (unbounded > 0) {
    fmt::print(stderr,
               "no bound for {} of {} cores; a :pre box that keeps clear of the reason given may "
               "allow one\n",
               unbounded, results.claims.size());
  }
  output.write(results);
  return exit_code(results.claims.empty() || unbounded > 0 ? Outcome::open : Outcome::as_expected);
}

} // namespace

Verb bound_verb() {
  using enum Parameter::Kind;
  return {"bound",
          "Prove a bound on the absolute error of FPCore formulas, and search for a witness",
          {{required, "FILE", "An FPCore file, or FILE#NAME for one of its cores"},
           {option, "--name", "Only the core of this name"},
           {option, "--format", "In place of the core's :precision"},
           {repeated_option, "--at", "NAME=VALUE: fix an argument, despite :pre"},
           {flag, "--json", "Print the results as JSON"},
           ResultsOutput::parameter()},
          run};
}

} // namespace ulpgauge::cli
