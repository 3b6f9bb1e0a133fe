#include "ulpgauge/report/changes.hpp"

#include <fmt/core.h>

#include "ulpgauge/report/numbers.hpp"
#include "ulpgauge/report/wording.hpp"

namespace ulpgauge {
namespace {

using namespace report;

std::string verdict_of(const ClaimResult& claim) {
  const std::string remark = remark_on(claim);
  return std::string(name_of(claim.verdict)) + (remark.empty() ? "" : " (" + remark + ")");
}

/// Each with the digits that tell it from the other.
std::string movement(const Change& change) {
  const DoubleInterval& from = change.before->worst->error;
  const DoubleInterval& to = change.after->worst->error;
  const bool grew = change.kind == Change::Kind::grew;
  const double between = grew ? from.hi / 2 + to.lo / 2 : to.hi / 2 + from.lo / 2;
  return fmt::format("the worst case {} from {} to {}", grew ? "grew" : "shrank",
                     enclosure(from, between), allowance(*change.after, enclosure(to, between)));
}

std::string what_happened(const Change& change) {
  switch (change.kind) {
  case Change::Kind::appeared: return "is new, and " + verdict_of(*change.after);
  case Change::Kind::vanished: return "has vanished; it was " + verdict_of(*change.before);
  case Change::Kind::verdict:
    return fmt::format("was {}, and is now {}", verdict_of(*change.before),
                       verdict_of(*change.after));
  case Change::Kind::incomparable:
    return change.after->worst
               ? "cannot be compared: its format, base, unit, error, outputs, abs or rel changed"
               : "cannot be compared: no sample counts now";
  default: return movement(change);
  }
}

} // namespace

std::string describe(const Change& change) {
  return fmt::format("{:12}{}: {}", change.is_regression ? "REGRESSION" : "change",
                     full_name(change.after != nullptr ? *change.after : *change.before),
                     what_happened(change));
}

} // namespace ulpgauge
