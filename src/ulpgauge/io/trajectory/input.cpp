#include "ulpgauge/io/trajectory/input.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

#include "ulpgauge/io/table/reader.hpp"
#include "ulpgauge/io/trajectory/output.hpp"
#include "ulpgauge/measure/trajectory/propagation.hpp"
#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/reference/ladder.hpp"
#include "ulpgauge/study/trajectory/validation.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::trajectory {
namespace {

/// All are checked before any is run, so all are kept.
constexpr std::size_t max_scenarios = 100'000;

std::size_t count_fields(std::string_view text) {
  return static_cast<std::size_t>(std::count(text.begin(), text.end(), ',')) + 1;
}

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

/// The state and then, unless the rows are evenly spaced, the time.
std::vector<TableColumn> log_columns(const LogRequest& request) {
  const std::array groups{vector_group("q", "wxyz"), vector_group("w", "xyz")};
  std::vector<TableColumn> columns = table_columns(groups, request.format);
  for (TableColumn& column : columns) {
    column.any_value = true;
  }
  if (!request.dt) {
    // Finer than the state's format, so that rounding a time adds no error of its own.
    columns.push_back({"time", Format::mpfr(ladder_for(request.format).first)});
  }
  return columns;
}

Motion motion_from(const LogRequest& request, const AttitudeState<Real>& first_row) {
  Motion motion{request.inertia, first_row, request.torque};
  require_attitude(first_row.q);
  if (!has_solution(motion)) {
    throw InputError("the first row is the starting state, and must be finite");
  }
  return motion;
}

LogSummary judge_log_at(int precision, const LogRequest& request, std::string* history) {
  TableReader reader(request.path, log_columns(request), request.mapping);
  std::optional<LogJudge> judge;
  Rational first_time;
  if (history != nullptr) {
    *history = log_csv_header();
  }
  for (std::vector<Real> row; reader.next(row);) {
    const AttitudeState<Real> state = ColumnReader(row).state();
    const Rational time = request.dt
                              ? Rational(to_rational(*request.dt) * (reader.row_number() - 1))
                              : to_rational(row.back());
    at_place(reader.place(), [&] { require_attitude(state.q); });
    if (!judge) {
      judge.emplace(at_place(reader.place(), [&] { return motion_from(request, state); }),
                    request.format, precision);
      first_time = time;
    }
    const Gap& gap = judge->judge(time - first_time, state);
    if (history != nullptr) {
      *history +=
          log_csv_row(reader.row_number(), round_to(time, Format::binary64()).to_double(), gap);
    }
  }
  return judge->summary();
}

} // namespace

std::vector<Real> read_numbers(const std::string& flag, std::string_view text, std::size_t count,
                               const Format& format) {
  if (count_fields(text) != count) {
    throw InputError(flag, count == 1 ? quote(text) + " is not one number"
                                      : fmt::format("{} is not {} numbers with commas between them",
                                                    quote(text), count));
  }
  std::vector<Real> numbers;
  while (numbers.size() < count) {
    const std::string_view field = text.substr(0, text.find(','));
    const std::optional<Real> number = parse_number(trimmed(field), format);
    if (!number || !number->is_finite()) {
      throw InputError(flag, quote(field) + " is not a finite number in " + format.name());
    }
    numbers.push_back(*number);
    text.remove_prefix(std::min(field.size() + 1, text.size()));
  }
  return numbers;
}

Mat3<Real> read_tensor(const std::string& flag, std::string_view text, const Format& format) {
  const std::size_t count = count_fields(text);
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

std::vector<Scenario> read_scenarios(const std::string& path, const Format& format,
                                     std::string_view mapping) {
  TableReader reader(path, table_columns(scenario_groups(), format), mapping);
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

LogSummary judge_log(const LogRequest& request, std::string* history) {
  std::error_code ignored;
  const bool can_reread =
      request.path != "-" && std::filesystem::is_regular_file(request.path, ignored);
  const int first = ladder_for(request.format).first;
  const int top = request.top_precision.value_or(
      can_reread ? top_precision_for(Meaning::solution, request.format) : first);
  for (int precision = can_reread ? std::min(first, top) : top;;
       precision = std::min(2 * precision, top)) {
    const LogSummary summary = judge_log_at(precision, request, history);
    if (!summary.loss || summary.loss->too_fast || precision == top) {
      return summary;
    }
  }
}

} // namespace ulpgauge::trajectory
