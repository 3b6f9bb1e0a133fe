#include "ulpgauge/report/tolerance.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "ulpgauge/report/numbers.hpp"
#include "ulpgauge/report/paste/translation.hpp"
#include "ulpgauge/report/wording.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"
#include "ulpgauge/tape/expression_syntax.hpp"

namespace ulpgauge {
namespace {

using namespace report;
using Basis = Advice::Basis;

/// The bases that kernels compute with rounding of their own, as formulas. In doubles they differ
/// from those by a few eps, relatively.
constexpr auto spelled_out = std::to_array<std::pair<const char*, const char*>>({
    {"product_operand", "max(abs(a) * abs(b))"},
    {"column_operand", "max(abs(a) * abs(v))"},
    {"offset_operands", "abs(a[0:3, 0:3]) * abs(b[0:3, 3])"},
    {"translation_composition",
     "max(offset_operands + min(max(abs(a[0:3, 3]), tiny), offset_operands / eps))"},
});

bool uses_tiny(const std::string& base) try {
  const std::vector<expression::Step> steps = expression::parse(base);
  return std::any_of(steps.begin(), steps.end(), [](const expression::Step& step) {
    return step.kind == expression::Step::Kind::name && step.text == "tiny";
  });
} catch (const InputError&) {
  return false;
}

/// Every snippet works in doubles, where eps * tiny of binary32 does not underflow.
int tiny_exponent(const ClaimResult& claim) {
  return format_of(claim).value_or(Format::binary64()).emin;
}

/// Defines `tolerance` from a `base` that the reader computes.
paste::Vocabulary bare_vocabulary(const ClaimResult& claim, const std::string& constant) {
  std::string sum = constant + (claim.unit == "ulps" ? " * eps" : "");
  sum += claim.base == "1" ? "" : " * base";
  sum += claim.abs != 0 ? " + " + exactly(claim.abs) : "";
  sum += claim.rel != 0 ? " + " + exactly(claim.rel) + " * max(abs(computed), abs(out))" : "";
  paste::Vocabulary words{.given = {{"base", {}}, {"computed", {}}, {"out", {}}},
                          .definitions = {{"tolerance", sum}},
                          .powers_of_two = {{"tiny", tiny_exponent(claim)}}};
  // Without an eps that a double holds, a tolerance in ulps has no translation.
  if (const auto format = format_of(claim);
      format && 1 - format->precision >= Format::binary64().emin) {
    words.powers_of_two["eps"] = 1 - format->precision;
  }
  return words;
}

/// Defines `base` too, from the kernel's inputs and outputs.
paste::Vocabulary with_base(paste::Vocabulary words, const Signature& kernel,
                            const std::string& base) {
  words.given.erase("base");
  words.definitions["base"] = base;
  words.definitions.insert(kernel.definitions.begin(), kernel.definitions.end());
  if (!kernel.rounded_bases.empty()) {
    words.definitions.insert(spelled_out.begin(), spelled_out.end());
  }
  words.given["computed"] = words.given["out"] = kernel.outputs.size() == 1
                                                     ? kernel.outputs[0].shape
                                                     : Shape{columns_of(kernel.outputs).size(), 1};
  for (const auto* groups : {&kernel.inputs, &kernel.outputs}) {
    for (const Group& group : *groups) {
      for (const std::string& column : group.columns) {
        words.given[column] = {};
      }
      words.given[group.name] = group.shape;
    }
  }
  return words;
}

std::optional<paste::Translation> translated(paste::Vocabulary words) {
  try {
    return paste::translate("tolerance", std::move(words));
  } catch (const InputError&) {
    return std::nullopt;
  }
}

/// What the code limits, and what it needs of the reader.
std::string legend_of(const ClaimResult& claim, const paste::Translation& code) {
  std::string text =
      "Limit on " + (claim.error.empty() ? "abs(computed - exact)" : one_line(claim.error));
  text += claim.outputs.empty() ? "" : " in " + one_line(join(claim.outputs, ", "));
  text += code.shape.size() > 1 ? ", entry by entry" : "";
  for (const auto& [name, shape] : code.takes) {
    if (name != "base") {
      text += fmt::format("; {} is {}", name, shape.describe());
      continue;
    }
    const bool is_ulp = claim.base == "ulp";
    text += "; base = " +
            (is_ulp ? "the exact value's power of two, and at least tiny" : one_line(claim.base));
    if (is_ulp || uses_tiny(claim.base)) {
      text += fmt::format("; tiny = 2^{}", tiny_exponent(claim));
    }
  }
  // The full stop keeps a final backslash from continuing a C++ comment.
  return text + ".";
}

std::vector<PasteTolerance::Snippet> snippets_for(const ClaimResult& claim,
                                                  const std::string& constant, const char* evidence,
                                                  const Signature* kernel) {
  const paste::Vocabulary bare = bare_vocabulary(claim, constant);
  auto code = kernel != nullptr ? translated(with_base(bare, *kernel, claim.base)) : std::nullopt;
  code = code ? code : translated(bare);
  std::vector<PasteTolerance::Snippet> snippets;
  for (std::size_t k = 0; code && k < paste::languages.size(); ++k) {
    const paste::Language& language = paste::languages.at(k);
    std::string text =
        fmt::format("{} {}. {}", language.comment, evidence, legend_of(claim, *code));
    text += code->uses_arrays ? fmt::format("\n{} For {}.", language.comment, language.arrays) : "";
    std::vector<std::string> statements;
    for (const paste::Code& statement : code->statements) {
      statements.push_back(statement.at(k));
    }
    text += '\n' + paste::with_declarations(join(statements, "\n"));
    snippets.push_back({std::string(language.name), text});
  }
  return snippets;
}

std::string reason_for_proved(const Advice& advice) {
  const ClaimResult& claim = advice.claim;
  if (!advice.proved_for.empty()) {
    return fmt::format(
        "Proved by {} for all inputs within this table's ranges, for the operations of {} in {}, "
        "rounded to nearest. Code that does other operations needs its own proof.",
        prover_of(claim), one_line(join(advice.proved_for, ", ")), claim.format);
  }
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

std::string reason_for_held(const ClaimResult& claim) {
  return fmt::format("The limit held in {}, but is not proved. The worst seen is {}.",
                     effort_of(claim), rounded_up(claim.worst->error.hi, claim.ulps));
}

std::string reason_for_seen(const ClaimResult& claim) {
  std::string text =
      fmt::format("Only the worst seen in {}, not proved: leave a margin.", effort_of(claim));
  if (claim.unresolved > 0) {
    text += fmt::format(" It leaves out {}.", counted(claim.unresolved, "unresolved sample"));
  }
  if (claim.ulps && claim.verdict == Verdict::refuted) {
    text += fmt::format(" The claimed {} was refuted, so this base may admit no bound.",
                        exactly(*claim.ulps));
  }
  return text;
}

const char* reason_for_none(Basis basis) {
  switch (basis) {
  case Basis::infinite_error:
    return "No tolerance on this base will do: the worst error has no finite bound.\n";
  case Basis::table_in_doubt: return "No tolerance is given until that is settled.\n";
  case Basis::too_wide:
    return "No tolerance is given: one that passed the worst rows would pass wrong code too.\n";
  default: return "No tolerance can be given: no sample counted.\n";
  }
}

} // namespace

std::optional<PasteTolerance> tolerance_for(const Advice& advice, const Signature* kernel) {
  const ClaimResult& claim = advice.claim;
  const auto worded = [&](const std::string& reason, const char* evidence) {
    const std::string constant = advice.basis == Basis::held_limit
                                     ? exactly(*advice.constant)
                                     : rounded_up(*advice.constant, claim.ulps);
    return PasteTolerance{allowance(claim, constant), reason,
                          snippets_for(claim, constant, evidence, kernel)};
  };
  switch (advice.basis) {
  case Basis::proved_bound: return worded(reason_for_proved(advice), "Proved");
  case Basis::held_limit: return worded(reason_for_held(claim), "Held, not proved");
  case Basis::worst_seen: return worded(reason_for_seen(claim), "Worst seen, not proved");
  default: return std::nullopt;
  }
}

std::string tolerance_text(const Advice& advice, const Signature* kernel) {
  const std::optional<PasteTolerance> tolerance = tolerance_for(advice, kernel);
  if (!tolerance) {
    return reason_for_none(advice.basis);
  }
  std::string text = fmt::format("Tolerance: {}\n  {}\n", tolerance->formula, tolerance->reason);
  for (const PasteTolerance::Snippet& snippet : tolerance->snippets) {
    const std::size_t end = snippet.code.find('\n');
    if (&snippet == tolerance->snippets.data()) {
      text += fmt::format("  {:7}{}\n", "", snippet.code.substr(0, end));
    }
    std::string_view label = snippet.language;
    for (std::size_t start = end; start != std::string::npos; label = "") {
      const std::size_t stop = snippet.code.find('\n', start + 1);
      text += fmt::format("  {:7}{}\n", label, snippet.code.substr(start + 1, stop - start - 1));
      start = stop;
    }
  }
  return text;
}

} // namespace ulpgauge
