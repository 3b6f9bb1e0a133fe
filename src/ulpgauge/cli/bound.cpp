#include <cstdio>

#include <fmt/core.h>

#include "ulpgauge/cli/results_output.hpp"
#include "ulpgauge/study/absolute_bound.hpp"
#include "ulpgauge/subjects/fpcore/bound.hpp"
#include "ulpgauge/subjects/registry.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::cli {
namespace {

std::vector<fpcore::Core> chosen_cores(const Arguments& arguments) {
  const std::string file = arguments.text("FILE");
  std::vector<fpcore::Core> cores =
      is_kernel_file(file) ? resolve_kernels(file) : fpcore::read_cores(file);
  if (arguments.has("--name")) {
    cores = {at_place(printable(file),
                      [&] { return fpcore::find_core(cores, arguments.text("--name")); })};
  }
  return cores;
}

void apply_options(const Arguments& arguments, fpcore::Core& core) {
  core.kernel.default_format = arguments.format(core.kernel.default_format);
  for (const std::string& text : arguments.list("--at")) {
    if (core.unsupported.empty()) {
      at_place("--at " + quote(text), [&] { fpcore::fix_argument(text, core); });
    }
  }
}

int run(const Arguments& arguments) {
  const std::filesystem::path file = file_of(arguments.text("FILE"));
  std::vector<fpcore::Core> cores = chosen_cores(arguments);
  for (fpcore::Core& core : cores) {
    apply_options(arguments, core);
  }
  const ResultsOutput output(arguments, file, {file});
  Results results{.title = "Absolute error of " + file.filename().string(),
                  .kernel = file.filename(),
                  .format = cores.front().kernel.default_format.name(),
                  .seed = absolute_bound_seed};
  std::vector<json::Object> list;
  std::size_t unbounded = 0;
  for (const fpcore::Core& core : cores) {
    ClaimResult claim = fpcore::bound_core(core, file);
    list.push_back(fpcore::bound_json(core, claim));
    if (!core.unsupported.empty()) {
      fmt::print(stderr, "{}: skipped {}: {}\n", core.place, quote(core.name), claim.proof_detail);
      results.description += fmt::format("Skipped {}: {}. ", quote(core.name), claim.proof_detail);
      continue;
    }
    fmt::print("{}", arguments.has("--json") ? "" : fpcore::bound_text(core, claim));
    // --name reaches only the first core of a name.
    if (claim.worst && &fpcore::find_core(cores, core.name) != &core) {
      claim.worst->replay.clear();
    }
    unbounded += claim.proved_ulps ? 0U : 1U;
    results.claims.push_back(std::move(claim));
  }
  if (arguments.has("--json")) {
    fmt::print("{}\n", json::print(list).text);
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
