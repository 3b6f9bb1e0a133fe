#include "ulpgauge/subjects/fpcore/bound.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/report/wording.hpp"
#include "ulpgauge/study/absolute_bound.hpp"
#include "ulpgauge/study/replay.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::fpcore {

void fix_argument(const std::string& assignment, Core& core) {
  const std::size_t equals = assignment.rfind('=');
  const auto value = equals == std::string::npos
                         ? std::nullopt
                         : parse_number(assignment.substr(equals + 1), core.kernel.default_format);
  if (!value || !value->is_finite() || *value != value->to_double()) {
    throw InputError("write NAME=VALUE, with a finite value that a double can hold");
  }
  const std::string name = assignment.substr(0, equals);
  const std::vector<std::string> names = columns_of(core.kernel.inputs);
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) {
    throw InputError(unknown_name("argument", name, names));
  }
  core.box[static_cast<std::size_t>(found - names.begin())] = {value->to_double(),
                                                               value->to_double()};
  core.condition.reset();
}

ClaimResult bound_core(const Core& core, const std::string& file) {
  if (!core.unsupported.empty()) {
    return {.proof_detail = "it uses " + core.unsupported + ", which is not supported"};
  }
  ClaimResult claim = bound_absolute_error(core.kernel, core.box, core.condition);
  // A bare name could be taken for that of a built-in kernel.
  claim.kernel = std::filesystem::path(file).filename().string() + '#' + core.name;
  claim.note += core.condition && claim.worst ? " The witness also meets the rest of :pre." : "";
  claim.note += claim.proved_ulps ? "" : " No bound: " + claim.proof_detail + '.';
  if (claim.worst) {
    // Each input is fixed with --at, which takes only what a double can hold.
    const Fields& inputs = claim.worst->inputs;
    if (std::all_of(inputs.begin(), inputs.end(), [](const auto& input) {
          return to_hex(*parse_number(input.second, Format::binary64())) == input.second;
        })) {
      claim.worst->replay =
          replay_command({Replay::Verb::bound, file, {"--name=" + core.name}}, claim, inputs);
    }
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
  return text + (core.condition ? "  note     only the box in :pre is used for the bound\n" : "");
}

json::Object bound_json(const Core& core, const ClaimResult& claim) {
  const std::optional<Witness>& worst = claim.worst;
  json::Object field;
  field("name", core.name);
  field("bound", claim.proved_ulps ? json::upper_bound(*claim.proved_ulps) : json::Text());
  field("worst",
        worst ? json::outward(worst->error)("inputs", worst->inputs).text() : json::Text());
  field(claim.proved_ulps ? "method" : "reason", claim.proof_detail);
  field("skipped", !core.unsupported.empty());
  return field;
}

} // namespace ulpgauge::fpcore
