#include "ulpgauge/io/experiment/proof_options.hpp"

#include <fmt/core.h>

#include "ulpgauge/support/text.hpp"

namespace ulpgauge {

ProofOptions read_proof_options(const Setting& root) {
  ProofOptions options;
  if (const auto setting = root.find("libm_ulps")) {
    const double ulps = setting->number();
    options.libm_ulps = at_place(setting->place(), [&] { return checked_libm_ulps(ulps); });
  }
  if (const auto setting = root.find("fused")) {
    options.may_fuse = setting->parsed(parse_fused);
  }
  const auto proof = root.find("proof");
  if (const auto setting = proof ? proof->find("effort") : std::nullopt) {
    const std::uint64_t effort = setting->count();
    options.effort = at_place(setting->place(), [&] { return checked_effort(effort); });
  }
  return options;
}

double checked_libm_ulps(double ulps) {
  constexpr double most = 1e6;
  if (ulps < 0.5 || ulps > most) {
    throw InputError(fmt::format("an elementary function may err by 0.5 ulps, which is correct "
                                 "rounding, or by more up to {}, but not by {}",
                                 most, ulps));
  }
  return ulps;
}

bool parse_fused(std::string_view text) {
  if (text != "any" && text != "none") {
    throw InputError("the products that may be fused are 'any' or 'none', and not " + quote(text));
  }
  return text == "any";
}

std::uint64_t checked_effort(std::uint64_t effort) {
  constexpr std::uint64_t most = 1000;
  if (effort < 1 || effort > most) {
    throw InputError(fmt::format("the effort is from 1 to {}, and not {}", most, effort));
  }
  return effort;
}

} // namespace ulpgauge
