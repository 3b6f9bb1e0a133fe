#include "ulpgauge/subjects/rigid_body/input.hpp"

#include <boost/algorithm/string/split.hpp>
#include <fmt/core.h>

#include "ulpgauge/kernels/dynamics/inertia.hpp"
#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/reference/ladder.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::trajectory {
namespace {

/// Every row is checked before any is run, so the whole table is held in memory.
constexpr std::size_t max_scenarios = 100'000;

std::vector<std::string> fields_of(std::string_view text) {
  std::vector<std::string> fields;
  return boost::split(fields, text, [](char c) { return c == ','; });
}

/// Applies InertiaTensor's checks in exact arithmetic. All the entries must be finite.
void require_valid_tensor(const Mat3<Real>& inertia) {
  const PrecisionScope exact(ladder_for(Format::mpfr(Format::max_precision)).top);
  try {
    static_cast<void>(InertiaTensor<Interval>::from_matrix(convert<Interval>(inertia)));
  } catch (const std::invalid_argument& refusal) {
    throw InputError(refusal.what());
  }
}

} // namespace

void require_attitude(const Quaternion<Real>& q) {
  if (flatten(q) == std::vector<Real>(4)) {
    throw InputError("the quaternion is zero, which is no attitude");
  }
}

std::vector<Real> read_numbers(const std::string& flag, std::string_view text, std::size_t count,
                               const Format& format) {
  const std::vector<std::string> fields = fields_of(text);
  if (fields.size() != count) {
    throw InputError(flag, count == 1 ? quote(text) + " is not one number"
                                      : fmt::format("{} is not {} numbers with commas between them",
                                                    quote(text), count));
  }
  std::vector<Real> numbers;
  for (const std::string& field : fields) {
    const std::optional<Real> number = parse_number(table::trimmed(field), format);
    if (!number || !number->is_finite()) {
      throw InputError(flag, quote(field) + " is not a finite number in " + format.name());
    }
    numbers.push_back(*number);
  }
  return numbers;
}

Mat3<Real> read_tensor(const std::string& flag, std::string_view text, const Format& format) {
  const std::size_t count = fields_of(text).size();
  if (count != 3 && count != 9) {
    throw InputError(flag, quote(text) + " is neither 3 principal moments nor 9 entries, with "
                                         "commas between them");
  }
  const std::vector<Real> n = read_numbers(flag, text, count, format);
  Mat3<Real> tensor = count == 9
                          ? ColumnReader(n).matrix<3>()
                          : Mat3<Real>{{{n[0], 0.0, 0.0}, {0.0, n[1], 0.0}, {0.0, 0.0, n[2]}}};
  at_place(flag, [&] { require_valid_tensor(tensor); });
  return tensor;
}

std::vector<Scenario> read_scenarios(TableReader& reader) {
  std::vector<Scenario> scenarios;
  for (std::vector<Real> row; reader.next(row);) {
    at_place(reader.place(), [&] {
      if (scenarios.size() == max_scenarios) {
        throw InputError(fmt::format("the table is past the limit of {} rows", max_scenarios));
      }
      scenarios.push_back(read_scenario(row));
      require_valid_tensor(scenarios.back().motion.inertia);
      require_attitude(scenarios.back().motion.start.q);
    });
  }
  return scenarios;
}

} // namespace ulpgauge::trajectory
