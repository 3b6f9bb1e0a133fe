#include "ulpgauge/io/experiment/input_error.hpp"

#include "ulpgauge/model/input_error.hpp"
#include "ulpgauge/support/map_vector.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge {
namespace {

DeclaredError read_entry(const Setting& entry) {
  if (entry.kind() != Setting::Kind::table || entry.entries().empty()) {
    entry.refuse("the error of " + quote(entry.key()) +
                 " is a table with ulps, rel or abs, as in { ulps = 0.5 }");
  }
  DeclaredError error{entry.key()};
  for (const Setting& part : entry.entries()) {
    const double amount = part.number();
    at_place(part.place(), [&] { error.set(part.key(), amount); });
  }
  return error;
}

} // namespace

std::vector<std::string> read_input_error(const Setting& root, Problem& problem) {
  const std::optional<Setting> table = root.find("input_error");
  if (!table) {
    return {};
  }
  std::vector<DeclaredError> errors;
  Kernel kernel = problem.kernel;
  // One at a time, so that a refusal has the place of its entry.
  for (const Setting& entry : table->entries()) {
    errors.push_back(read_entry(entry));
    kernel = at_place(entry.place(), [&] { return with_input_error(problem.kernel, errors); });
  }
  problem.kernel = std::move(kernel);
  problem.domain = with_deviations(std::move(problem.domain), problem.kernel, problem.format);
  return map_vector(errors, [](const auto& error) { return "--input-error=" + error.text(); });
}

} // namespace ulpgauge
