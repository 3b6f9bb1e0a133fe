// Not written yet.
#include "ulpgauge/io/results_json.hpp"
#include "ulpgauge/support/error.hpp"

namespace ulpgauge {

std::string to_json(const Results&) { return "{}"; }
std::string to_json(const ClaimResult&) { return "{}"; }
Results results_from_json(std::string_view, const std::string&) {
  throw InputError("not written yet");
}

} // namespace ulpgauge
