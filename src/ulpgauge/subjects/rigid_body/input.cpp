#include "ulpgauge/subjects/rigid_body/input.hpp"

#include <algorithm>
#include <filesystem>
#include <limits>
#include <span>

#include <fmt/core.h>

#include "ulpgauge/io/table/reader.hpp"
#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/reference/ladder.hpp"
#include "ulpgauge/subjects/rigid_body/claims.hpp"
#include "ulpgauge/subjects/rigid_body/output.hpp"
#include "ulpgauge/subjects/rigid_body/propagation.hpp"
#include "ulpgauge/subjects/rigid_body/validation.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::trajectory {
namespace {

/// Every row is checked before any is run, so the whole table is held in memory.
constexpr std::size_t max_scenarios = 100'000;

std::size_t count_fields(std::string_view text) {
  return static_cast<std::size_t>(std::count(text.begin(), text.end(), ',')) + 1;
}

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

/// Where a log's row has its MRP set, which follows the seven columns of the state.
constexpr std::size_t mrp_column = 7;

/// q, w, the MRPs that may replace q, and then the time unless --dt gives the spacing.
std::vector<TableColumn> log_columns(const LogRequest& request) {
  const std::array groups{vector_group("q", "wxyz"), vector_group("w", "xyz"),
                          vector_group("s", "123")};
  std::vector<TableColumn> columns = table_columns(groups, request.format);
  for (TableColumn& column : columns) {
    column.any_value = true;
    column.optional = !column.name.starts_with('w');
  }
  if (!request.dt) {
    // Finer than the state's format, so that rounding a time adds no error of its own.
    columns.push_back({"time", Format::mpfr(ladder_for(request.format).first)});
  }
  return columns;
}

/// Whether the log has an MRP set in place of a quaternion. It must have all of one of them.
bool has_mrps(const TableReader& reader, const LogRequest& request) {
  const std::vector<TableColumn> columns = log_columns(request);
  const auto missing_from = [&](std::size_t first, std::size_t count) {
    std::vector<std::string> names;
    for (std::size_t k = first; k < first + count; ++k) {
      if (!reader.has_column(k)) {
        names.push_back(columns[k].name);
      }
    }
    return names;
  };
  const std::vector<std::string> of_q = missing_from(0, 4);
  const std::vector<std::string> of_s = missing_from(mrp_column, 3);
  const bool mrps = of_q.size() == 4 && of_s.size() < 3;
  if (const auto& missing = mrps ? of_s : of_q; !missing.empty()) {
    throw InputError(reader.place(), missing_columns(missing, reader.spare_headings()));
  }
  return mrps;
}

/// Requires a denominator that is a power of two.
Real exactly(const Rational& x) {
  const auto bits = static_cast<mpfr_prec_t>(mpz_sizeinbase(x.get_num_mpz_t(), 2));
  Real result = Real::with_precision(std::max<mpfr_prec_t>(bits, 2));
  mpfr_set_q(result.get(), x.get_mpq_t(), MPFR_RNDN);
  return result;
}

/// The exact attitude of an MRP set, as a quaternion of length 1 + |s|^2.
Quaternion<Real> attitude_of(std::span<const Real> s) {
  if (!std::all_of(s.begin(), s.end(), std::mem_fn(&Real::is_finite))) {
    const Real nan = std::numeric_limits<double>::quiet_NaN();
    return {nan, nan, nan, nan};
  }
  const Rational x = to_rational(s[0]);
  const Rational y = to_rational(s[1]);
  const Rational z = to_rational(s[2]);
  return {exactly(1 - x * x - y * y - z * z), exactly(2 * x), exactly(2 * y), exactly(2 * z)};
}

Motion motion_from(const LogRequest& request, const AttitudeState<Real>& first_row) {
  Motion motion{request.inertia, first_row, request.torque};
  require_attitude(first_row.q);
  if (!has_solution(motion)) {
    throw InputError("the first row is the starting state, and must be finite");
  }
  return motion;
}

JudgedLog judge_log_at(int precision, const LogRequest& request) {
  TableReader reader(request.path, log_columns(request), request.mapping);
  const bool mrps = has_mrps(reader, request);
  std::optional<LogJudge> judge;
  Rational first_time;
  ErrorTrace trace("total", request.format, request.arcsec);
  const std::string name = std::filesystem::path(request.path).filename();
  JudgedLog log{.results = start_results("Log (" + name + ")", open_loop_note, request.format),
                .csv = log_csv_header()};
  for (std::vector<Real> row; reader.next(row);) {
    AttitudeState<Real> state = ColumnReader(row).state();
    if (mrps) {
      state.q = attitude_of(std::span(row).subspan(mrp_column, 3));
    }
    const Rational time = request.dt
                              ? Rational(to_rational(*request.dt) * (reader.row_number() - 1))
                              : to_rational(row.back());
    at_place(reader.place(), [&] { require_attitude(state.q); });
    if (!judge) {
      judge.emplace(at_place(reader.place(), [&] { return motion_from(request, state); }),
                    request.format, precision);
      first_time = time;
    }
    const Gap& gap = judge->judge(time - first_time, state, mrps);
    const double shown_time = round_to(time, Format::binary64()).to_double();
    trace.add(shown_time, gap, judge->summary().loss.has_value(),
              {.found_by = "table", .row = reader.row_number(), .replay = request.replay});
    log.csv += request.wants_csv ? log_csv_row(reader.row_number(), shown_time, gap) : "";
  }
  log.summary = judge->summary();
  trace.finish(log.results);
  return log;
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

JudgedLog judge_log(LogRequest request) {
  std::error_code ignored;
  const bool can_reread =
      request.path != "-" && std::filesystem::is_regular_file(request.path, ignored);
  request.replay = can_reread ? request.replay : "";
  const int first = ladder_for(request.format).first;
  const int top = request.top_precision.value_or(
      can_reread ? top_precision_for(Meaning::solution, request.format) : first);
  Ladder ladder{can_reread ? first : top, top};
  JudgedLog log;
  while (ladder.climb()) {
    log = judge_log_at(ladder.bits, request);
    if (!log.summary.loss || log.summary.loss->too_fast) {
      break;
    }
  }
  return log;
}

} // namespace ulpgauge::trajectory
