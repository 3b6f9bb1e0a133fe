#include "ulpgauge/api/gauge.hpp"

#include <cctype>
#include <cfenv>
#include <limits>
#include <set>

#include <fmt/core.h>
#include <mpfr.h>

#include "ulpgauge/io/files.hpp"
#include "ulpgauge/report/console.hpp"
#include "ulpgauge/run/parallel_executor.hpp"
#include "ulpgauge/run/platform.hpp"
#include "ulpgauge/run/publish.hpp"
#include "ulpgauge/run/runner.hpp"
#include "ulpgauge/subjects/registry.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"
#include "ulpgauge/tape/tracer.hpp"

namespace ulpgauge {
namespace {

/// The calling thread's floating-point modes and flags, and MPFR's, which it gets back at the end.
class HostEnvironment {
public:
  HostEnvironment() { std::fegetenv(&processor_); }
  HostEnvironment(const HostEnvironment&) = delete;
  HostEnvironment& operator=(const HostEnvironment&) = delete;
  ~HostEnvironment() {
    mpfr_set_emin(emin_);
    mpfr_set_emax(emax_);
    mpfr_flags_restore(flags_, MPFR_FLAGS_ALL);
    std::fesetenv(&processor_);
  }

private:
  std::fenv_t processor_{};
  mpfr_exp_t emin_ = mpfr_get_emin();
  mpfr_exp_t emax_ = mpfr_get_emax();
  mpfr_flags_t flags_ = mpfr_flags_save();
};

/// Names stand in expressions and in file names.
const std::string& checked(const std::string& name) {
  const auto is_plain = [](unsigned char letter) {
    return letter < 0x80 && (std::isalnum(letter) != 0 || letter == '_' || letter == '-');
  };
  if (name.empty() || !std::all_of(name.begin(), name.end(), is_plain)) {
    throw InputError(quote(name) + " is not a name: use letters, digits, _ and -");
  }
  return name;
}

Group group_of(const Input& input, const std::string& prefix) {
  Group group{checked(input.name), {input.rows, input.columns}, {}};
  if (group.shape.size() == 0) {
    throw InputError(quote(input.name) + " has no entries");
  }
  for (std::size_t k = 0; k < group.shape.size(); ++k) {
    group.columns.push_back(
        input.columns == 1 ? fmt::format("{}{}", prefix, k)
                           : fmt::format("{}{}{}", prefix, k / input.columns, k % input.columns));
  }
  return group.shape.size() == 1 ? scalar_group(input.name) : group;
}

} // namespace

Subject Subject::from_tracings(const std::string& name, const std::vector<Input>& inputs,
                               const Tracing& subject, const Tracing& meaning) {
  const HostEnvironment host;
  require_sound_arithmetic();
  Kernel kernel{{.name = checked(name)}};
  for (const Input& input : inputs) {
    kernel.inputs.push_back(group_of(input, input.name));
  }
  std::set<std::string> columns;
  for (const std::string& column : columns_of(kernel.inputs)) {
    if (!columns.insert(column).second) {
      throw InputError(name, fmt::format("the column {} is named twice", quote(column)));
    }
  }
  kernel.subject = trace(columns.size(), subject);
  kernel.reference = without_rounding(trace(columns.size(), meaning));
  if (kernel.subject.tape().outputs.size() != kernel.reference.tape().outputs.size()) {
    throw InputError(name, "the formula and its meaning have different numbers of outputs");
  }
  kernel.outputs = {group_of({"out", kernel.subject.tape().outputs.size()}, "out_")};
  return Subject(std::make_shared<const Kernel>(std::move(kernel)));
}

Subject Subject::from_compiled(const std::string& name, const std::string& meaning,
                               bool is_binary32, KernelSubject::Function function) {
  const HostEnvironment host;
  require_sound_arithmetic();
  Kernel kernel = find_kernel(meaning);
  if (!kernel.is_on_tapes()) {
    throw InputError(
        name, fmt::format("{} is too long for a tape; write your outputs as a table, and judge "
                          "them with ulpgauge check",
                          meaning));
  }
  kernel.name = checked(name);
  kernel.default_format = is_binary32 ? Format::binary32() : Format::binary64();
  const auto run = [function = std::move(function)](std::span<const double> in,
                                                    std::span<double> out) {
    // An output that the function does not write is then an infinite error.
    std::ranges::fill(out, std::numeric_limits<double>::quiet_NaN());
    function(in, out);
    // It may have changed the modes, and the reference runs next on this thread.
    fesetmode(FE_DFL_MODE);
  };
  kernel.subject =
      KernelSubject::compiled(run, columns_of(kernel.outputs).size(), kernel.default_format);
  return Subject(std::make_shared<const Kernel>(std::move(kernel)));
}

Subject::Summary Subject::gauge(const std::string& experiment, const std::string& folder) const {
  const HostEnvironment host;
  require_sound_arithmetic();
  const std::string& name = kernel_->name;
  const ProblemReader own_problem = [&](const CaseSource& source, Trial& trial) {
    read_problem_of(*kernel_, source, trial);
  };
  LoadedExperiment loaded{read_experiment({name, experiment}, name, "", own_problem), ""};
  prepare_folder(folder);
  Ranks alone;
  const Results results =
      Runner(std::move(loaded), name, {folder, default_threads(alone)}, alone).run();
  publish_report(folder, all_kernels());

  Summary summary{exit_code(outcome_of(results)), verdict_table(results), {}};
  for (const ClaimResult& claim : results.claims) {
    summary.claims.push_back({claim.name, std::string(name_of(claim.verdict)),
                              claim.worst ? claim.worst->error.lo : 0, claim.proved_ulps});
  }
  return summary;
}

} // namespace ulpgauge
