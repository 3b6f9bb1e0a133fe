#include "ulpgauge/report/tolerance.hpp"

#include <array>
#include <cmath>

#include <fmt/core.h>

#include "ulpgauge/number/format.hpp"
#include "ulpgauge/report/figures.hpp"
#include "ulpgauge/report/wording.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge {
namespace {

using namespace report;

/// Every snippet works in doubles, where eps * tiny of binary32 does not underflow.
struct Language {
  const char* name;
  const char* comment;
  const char* statement;
  const char* power_of_two;
  const char* larger_magnitude;
};

constexpr std::array languages{
    Language{"C++", "//", "const double tolerance = {};", "0x1p{}",
             "std::max(std::abs(computed), std::abs(exact))"},
    Language{"NumPy", "#", "tolerance = {}", "2.0**{}", "np.maximum(abs(computed), abs(exact))"},
    Language{"Rust", "//", "let tolerance: f64 = {};", "2f64.powi({})",
             "f64::max(computed.abs(), exact.abs())"},
};

/// Rust does not take "12" for a float.
std::string as_float(const std::string& number) {
  return number.find_first_of(".e") == std::string::npos ? number + ".0" : number;
}

/// Of the format's eps, if the format is known and a double holds that.
std::optional<int> eps_exponent(const ClaimResult& claim) {
  try {
    const int exponent = 1 - Format::parse(claim.format).precision;
    return exponent >= Format::binary64().emin ? std::optional(exponent) : std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::string legend_of(const ClaimResult& claim) {
  std::vector<std::string> parts{
      "Limit on " + (claim.error.empty() ? "abs(computed - exact)" : one_line(claim.error))};
  if (!claim.outputs.empty()) {
    parts.front() += " in " + one_line(join(claim.outputs, ", "));
  }
  if (claim.base == "ulp") {
    parts.emplace_back("base = the exact value's power of two, and at least tiny");
  } else if (claim.base != "1") {
    parts.push_back("base = " + one_line(claim.base));
  }
  if (claim.base == "ulp" || claim.base.find("tiny") != std::string::npos) {
    parts.push_back("tiny = 2^" + std::to_string(claim.format == "binary32"
                                                     ? Format::binary32().emin
                                                     : Format::binary64().emin));
  }
  // The full stop keeps a final backslash from continuing a C++ comment.
  return join(parts, "; ") + ".";
}

std::string code_in(const Language& language, const ClaimResult& claim,
                    const PasteTolerance& tolerance, std::optional<int> exponent) {
  std::string sum = as_float(tolerance.constant);
  sum += exponent ? " * " + fmt::format(fmt::runtime(language.power_of_two), *exponent) : "";
  sum += claim.base == "1" ? "" : " * base";
  sum += claim.abs != 0 ? " + " + as_float(exactly(claim.abs)) : "";
  if (claim.rel != 0) {
    sum += fmt::format(" + {} * {}", as_float(exactly(claim.rel)), language.larger_magnitude);
  }
  return fmt::format("{0} {1}. {2}\n{3}", language.comment,
                     tolerance.proved ? "Proved" : "Worst seen, not proved", legend_of(claim),
                     fmt::format(fmt::runtime(language.statement), sum));
}

std::string reason_for_proved(const ClaimResult& claim) {
  std::string text =
      fmt::format("Proved by {} for the experiment's whole domain.", prover_of(claim));
  if (claim.worst && claim.worst->error.lo > 0) {
    text += fmt::format(" No constant below {} will do, since an input reaches that.",
                        rounded_down(claim.worst->error.lo));
  }
  if (claim.verdict == Verdict::held && claim.ulps && claim.ulps < claim.proved_ulps) {
    text +=
        fmt::format(" The smaller limit of {} held on every input tried.", exactly(*claim.ulps));
  }
  return text;
}

std::string reason_for_seen(const ClaimResult& claim) {
  std::string text =
      fmt::format("Only the worst seen in {}, not proved: leave a margin.", effort_of(claim));
  if (claim.unresolved > 0) {
    text += fmt::format(" It leaves out {}.", counted(claim.unresolved, "unresolved sample"));
  }
  if (claim.ulps && (claim.verdict == Verdict::held || claim.verdict == Verdict::refuted)) {
    text += fmt::format(
        " The claimed {} {}.", exactly(*claim.ulps),
        claim.verdict == Verdict::held ? "held" : "was refuted, so this base may admit no bound");
  }
  return text;
}

} // namespace

std::optional<PasteTolerance> tolerance_for(const ClaimResult& claim) {
  PasteTolerance tolerance;
  tolerance.proved = claim.proved_ulps && std::isfinite(*claim.proved_ulps);
  if (!tolerance.proved && !(claim.worst && std::isfinite(claim.worst->error.hi))) {
    return std::nullopt;
  }
  tolerance.constant =
      rounded_up(tolerance.proved ? *claim.proved_ulps : claim.worst->error.hi, claim.ulps);
  tolerance.formula = allowance(claim, tolerance.constant);
  tolerance.reason = tolerance.proved ? reason_for_proved(claim) : reason_for_seen(claim);
  const bool in_ulps = claim.unit == "ulps";
  const std::optional<int> exponent = in_ulps ? eps_exponent(claim) : std::nullopt;
  if (exponent || !in_ulps) {
    for (const Language& language : languages) {
      tolerance.snippets.push_back({language.name, code_in(language, claim, tolerance, exponent)});
    }
  }
  return tolerance;
}

std::string tolerance_text(const ClaimResult& claim) {
  const std::optional<PasteTolerance> tolerance = tolerance_for(claim);
  if (!tolerance) {
    return claim.worst ? "No tolerance on this base will do: the worst error has no finite bound.\n"
                       : "No tolerance can be given: no sample counted.\n";
  }
  std::string text = fmt::format("Tolerance: {}\n  {}\n", tolerance->formula, tolerance->reason);
  for (const PasteTolerance::Snippet& snippet : tolerance->snippets) {
    const std::size_t end = snippet.code.find('\n');
    if (&snippet == tolerance->snippets.data()) {
      text += fmt::format("  {:7}{}\n", "", snippet.code.substr(0, end));
    }
    text += fmt::format("  {:7}{}\n", snippet.language, snippet.code.substr(end + 1));
  }
  return text;
}

} // namespace ulpgauge
