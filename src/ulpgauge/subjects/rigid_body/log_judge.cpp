#include "ulpgauge/subjects/rigid_body/log_judge.hpp"

#include <algorithm>
#include <filesystem>
#include <limits>
#include <numbers>

#include <fmt/core.h>

#include "ulpgauge/io/table/reader.hpp"
#include "ulpgauge/reference/ladder.hpp"
#include "ulpgauge/study/check/printing.hpp"
#include "ulpgauge/study/verdict.hpp"
#include "ulpgauge/subjects/rigid_body/claims.hpp"
#include "ulpgauge/subjects/rigid_body/enclosure/true_enclosure.hpp"
#include "ulpgauge/subjects/rigid_body/input.hpp"
#include "ulpgauge/subjects/rigid_body/output.hpp"
#include "ulpgauge/support/error.hpp"

namespace ulpgauge::trajectory {
namespace {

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
    throw InputError(reader.place(), reader.layout().lacks(missing));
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

bool is_finite(const Quaternion<Real>& q) {
  return q.w.is_finite() && q.x.is_finite() && q.y.is_finite() && q.z.is_finite();
}

/// Adds the error of the latest row. With `rescale`, the length of its q means nothing, as when it
/// stands for an MRP set.
void record(LogSummary& summary, const Motion& motion, const AttitudeState<Real>& state,
            bool rescale, const AttitudeState<Interval>& reference) {
  AttitudeState<Interval> logged = convert<Interval>(state);
  Quaternion<Interval>& q = logged.q;
  if (rescale && is_finite(state.q)) {
    q = normalise(q);
  }
  if (!summary.loss) {
    // A q with a NaN points nowhere, so it keeps the sign of the row before.
    const auto& [w, x, y, z] = reference.q;
    const bool was_flipped = summary.sign_flips % 2 == 1;
    const bool flipped =
        is_finite(state.q) ? certainly(q.w * w + q.x * x + q.y * y + q.z * z < 0) : was_flipped;
    summary.sign_flips += flipped == was_flipped ? 0U : 1U;
    if (flipped) {
      q = {-q.w, -q.x, -q.y, -q.z};
    }
  }
  summary.last = gap_between(motion, logged, reference);
  if (summary.last[Quantity::attitude].lo > summary.peak[Quantity::attitude].lo) {
    summary.worst_row = summary.rows;
  }
  summary.peak = max(summary.peak, summary.last);
}

/// An estimate, in arcseconds, of the most that printing moves an attitude from the reference: by
/// the digits that it lacks, and those that the first row lacks, whose rate acts for `duration`.
double printing_error(const check::Digits& digits, const Motion& motion, double duration,
                      bool mrps) {
  const auto last_place = [&](const Real& x) {
    return digits.before_printing(x).width().to_double();
  };
  // Half a place in each component turns by up to two places, and for an MRP set by up to four.
  double radians = 2 * (mrps ? 4 : 2) * last_place(0.5);
  for (const Real& rate : motion.start.w) {
    radians += last_place(rate) / 2 * duration;
  }
  return radians * 180 * 3600 / std::numbers::pi;
}

/// Says that the log lacks digits, and withholds a refutation that this could explain.
void allow_for_printing(ClaimResult& attitude, const check::Digits& digits, double arcsec) {
  const bool explains =
      attitude.verdict == Verdict::refuted && attitude.worst->error.lo <= *attitude.ulps + arcsec;
  decide_verdict(attitude, explains);
  attitude.note +=
      fmt::format("{0}: the log's numbers have at most {1} significant digits, and the format "
                  "needs {2}. That alone can put the attitude off by up to about {3:.2g} arcsec. "
                  "Print it in hex or with {2} digits (%.{2}g).\n",
                  explains ? "undecided" : "note", digits.significant(), digits.needed(), arcsec);
}

JudgedLog judge_log_at(int precision, const LogRequest& request) {
  const PrecisionScope scope(precision);
  TableReader reader(request.path, log_columns(request), request.mapping);
  const bool mrps = has_mrps(reader, request);
  const std::string name = std::filesystem::path(request.path).filename();
  JudgedLog log{.results = start_results("Log (" + name + ")", open_loop_note, request.format),
                .csv = log_csv_header()};
  LogSummary& summary = log.summary;
  ErrorTrace trace("total", request.format, request.arcsec);

  std::vector<Real> row;
  const auto state = [&] {
    AttitudeState<Real> y = ColumnReader(row).state();
    y.q = mrps ? attitude_of(std::span(row).subspan(mrp_column, 3)) : y.q;
    at_place(reader.place(), [&] { require_attitude(y.q); });
    return y;
  };
  const auto time = [&] {
    return request.dt ? Rational(to_rational(*request.dt) * (reader.row_number() - 1))
                      : to_rational(row.back());
  };
  reader.next(row);
  const Motion motion{request.inertia, state(), request.torque};
  if (!has_solution(motion)) {
    throw InputError(reader.place(), "the first row is the starting state, and must be finite");
  }
  const Rational first_time = time();
  TrueEnclosure truth(motion, request.format.precision + fewest_good_bits);
  check::Digits digits(request.format);
  double duration = 0;
  do {
    ++summary.rows;
    for (std::size_t c = 0; c < mrp_column + 3 && !digits.suffice(); ++c) {
      digits.observe(reader.text(c));
    }
    const Rational elapsed = time() - first_time;
    duration = std::max(duration, std::abs(elapsed.get_d()));
    if (!truth.advance_to(elapsed, taylor_budget(0)) && !summary.loss) {
      summary.loss = Loss{summary.rows, precision, truth.ran_out_of_steps()};
    }
    record(summary, motion, state(), mrps, truth.state());
    const double shown_time = round_to(time(), Format::binary64()).to_double();
    trace.add(shown_time, summary.last, summary.loss.has_value(),
              {.found_by = "table", .row = summary.rows, .replay = request.replay});
    log.csv += request.wants_csv ? log_csv_row(summary.rows, shown_time, summary.last) : "";
  } while (reader.next(row));
  trace.finish(log.results);
  ClaimResult& attitude = log.results.claims.front();
  attitude.note = reader.notes();
  if (digits.look_rounded()) {
    const FormatScope subject(request.format);
    allow_for_printing(attitude, digits, printing_error(digits, motion, duration, mrps));
  }
  return log;
}

} // namespace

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
