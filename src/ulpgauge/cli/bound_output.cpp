#include "ulpgauge/cli/bound_output.hpp"

#include <algorithm>
#include <limits>

#include <fmt/core.h>

#include "ulpgauge/model/open_ranges.hpp"
#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/number/round_outward.hpp"
#include "ulpgauge/report/numbers.hpp"
#include "ulpgauge/report/wording.hpp"
#include "ulpgauge/study/loop_limit.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::cli {
namespace {

std::string line(std::string_view label, std::string_view text) {
  return text.empty() ? "" : fmt::format("  {:<8} {}\n", label, text);
}

/// A few more than the format has, so that an error of less than an ulp shows.
int exact_digits(const Format& format) { return format.precision * 3 / 10 + 7; }

std::string exact_text(const OutputValue& output) {
  const Interval& exact = output.exact;
  if (exact.existence() != Existence::certain) {
    return exact.existence() == Existence::none ? "no value" : "unresolved";
  }
  const auto end = [&](const Real& x, mpfr_rnd_t direction) {
    return to_decimal(x.is_zero() ? Real() : x, exact_digits(output.format), direction);
  };
  const std::string lo = end(exact.lower(), MPFR_RNDD);
  const std::string hi = end(exact.upper(), MPFR_RNDU);
  return lo == hi ? lo : fmt::format("[{}, {}]", lo, hi);
}

std::string witness_text(const BoundResult& result) {
  const ClaimResult& claim = result.claim;
  if (!claim.worst) {
    const bool is_excluded = claim.unresolved == 0 && claim.excluded > 0;
    return is_excluded ? "none: no input tried meets :pre and has an exact value" : "none";
  }
  const auto [lo, hi] = claim.worst->error;
  if (lo == 0 && claim.unresolved > 0) {
    return "none: the inputs that were settled show no error";
  }
  const std::string least = to_decimal(lo, 4, MPFR_RNDD);
  const std::string most = to_decimal(hi, 4, MPFR_RNDU);
  std::string text = "error >= " + least;
  if (lo == 0) {
    text = hi == 0 ? "no error" : "no error above " + most;
  } else if (hi > lo * 1.01 && lo < std::numeric_limits<double>::max()) {
    text += fmt::format(" and <= {}, unresolved beyond that", most);
  }
  text += result.outputs.size() > 1 && lo > 0 ? " in " + printable(claim.worst->output) : "";
  return text + (claim.worst->inputs.empty() ? "" : "  at " + report::listed(claim.worst->inputs));
}

std::string unresolved_text(const BoundResult& result) {
  const ClaimResult& claim = result.claim;
  if (claim.unresolved == 0) {
    return "";
  }
  const std::string_view remark = loop_limit_remark(claim);
  return fmt::format("{} unresolved, and the error there is unknown. {}",
                     result.is_point ? "the input is"
                                     : report::counted(claim.unresolved, "input") + " tried " +
                                           (claim.unresolved == 1 ? "is" : "are"),
                     remark.empty() ? "No precision tried decides a comparison, a divisor or a "
                                      "function's domain in the exact value."
                                    : remark);
}

/// A double is printed as one, and a wider number with all its digits.
void add_values(const OutputValue& output, json::Object& field) {
  const Interval& exact =
      output.exact.existence() == Existence::certain ? output.exact : Interval::unknown();
  const bool is_double = output.format.fits_double();
  const auto end = [&](const Real& x, mpfr_rnd_t direction) {
    return json::Text{to_decimal(x, exact_digits(output.format), direction)};
  };
  field("computed", is_double || !output.computed.is_finite()
                        ? json::text_of(output.computed.to_double())
                        : json::Text{to_decimal(output.computed, output.format)});
  field("computed_hex", to_hex(output.computed));
  field("exact", is_double || !exact.is_bounded()
                     ? json::outward(round_outward(exact))
                     : json::Object()("lo", end(exact.lower(), MPFR_RNDD))(
                           "hi", end(exact.upper(), MPFR_RNDU)));
}

} // namespace

std::string bound_text(const BoundResult& result) {
  const ClaimResult& claim = result.claim;
  const std::optional<double>& bound = claim.proved_ulps;
  std::string text = fmt::format("{} ({})\n", printable(claim.name), claim.format);
  text += bound ? line("proved", fmt::format("error <= {}  ({})", to_decimal(*bound, 4, MPFR_RNDU),
                                             claim.proof_detail))
                : fmt::format("  no bound: {}\n", claim.proof_detail);
  text += line("witness", witness_text(result));
  if (bound && claim.worst && claim.worst->error.lo > 0) {
    text += line("ratio", to_decimal(*bound / claim.worst->error.lo, 3, MPFR_RNDU));
  }
  for (const OutputValue& output :
       std::span(result.outputs).first(result.is_point ? result.outputs.size() : 0)) {
    const std::string name = result.outputs.size() > 1 ? printable(output.column) + " = " : "";
    text +=
        line("computed", fmt::format("{}{}  ({})", name, to_decimal(output.computed, output.format),
                                     to_hex(output.computed)));
    text += line("exact", name + exact_text(output));
  }
  return text + line("note", unresolved_text(result)) + line("note", open_ranges_note(result.open));
}

json::Object bound_json(const std::string& name, const BoundResult& result) {
  const ClaimResult& claim = result.claim;
  json::Text worst;
  if (claim.worst) {
    json::Object witness = json::outward(claim.worst->error);
    witness("inputs", claim.worst->inputs)("output", claim.worst->output);
    add_values(*std::ranges::find(result.outputs, claim.worst->output, &OutputValue::column),
               witness);
    worst = witness.text();
  }
  json::Object field;
  field("name", name);
  field("bound", claim.proved_ulps ? json::upper_bound(*claim.proved_ulps) : json::Text());
  field("worst", worst);
  field(claim.proved_ulps ? "method" : "reason", claim.proof_detail);
  field("skipped", result.is_skipped);
  field("unresolved", claim.unresolved);
  field("note", claim.note);
  return field;
}

} // namespace ulpgauge::cli
