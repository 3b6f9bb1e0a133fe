#include <algorithm>
#include <cstdio>
#include <filesystem>

#include <fmt/core.h>

#include "ulpgauge/cli/verb.hpp"
#include "ulpgauge/io/files.hpp"
#include "ulpgauge/reference/ladder.hpp"
#include "ulpgauge/report/numbers.hpp"
#include "ulpgauge/subjects/rigid_body/input.hpp"
#include "ulpgauge/subjects/rigid_body/output.hpp"
#include "ulpgauge/subjects/rigid_body/text.hpp"
#include "ulpgauge/subjects/rigid_body/validation.hpp"
#include "ulpgauge/support/error.hpp"

namespace ulpgauge::cli {
namespace {

using namespace trajectory;

void refuse_any(const Arguments& arguments, std::initializer_list<const char*> names,
                const std::string& mode) {
  for (const char* name : names) {
    if (arguments.has(name)) {
      throw InputError(fmt::format("{} does not go with {}", name, mode));
    }
  }
}

/// What was typed for `flag`, which is required unless there is a `fallback`.
std::string value_of(const Arguments& arguments, const std::string& flag,
                     const std::string& fallback = {}) {
  if (!arguments.has(flag) && fallback.empty()) {
    throw InputError(flag + " is missing: give a TABLE, or --inertia, --rate, --dt and --steps, "
                            "or --log and --inertia");
  }
  return arguments.has(flag) ? arguments.text(flag) : fallback;
}

std::optional<std::uint64_t> count_in(const Arguments& arguments, const std::string& flag,
                                      std::uint64_t least, std::uint64_t most) {
  const std::optional<std::uint64_t> count = arguments.count(flag);
  if (count && (*count < least || *count > most)) {
    throw InputError(flag,
                     fmt::format("{} is outside the limits of {} to {}", *count, least, most));
  }
  return count;
}

std::optional<int> top_precision(const Arguments& arguments) {
  const auto bits = count_in(arguments, "--max-bits", 64, Ladder().top);
  return bits ? std::optional(static_cast<int>(*bits)) : std::nullopt;
}

std::optional<double> attitude_limit(const Arguments& arguments) {
  const std::optional<double> limit = arguments.number("--arcsec");
  if (limit && *limit < 0) {
    throw InputError("--arcsec", "a limit cannot be negative");
  }
  return limit;
}

Vec3<Real> vector_of(const Arguments& arguments, const std::string& flag, const Format& format,
                     const std::string& fallback = {}) {
  const auto numbers = read_numbers(flag, value_of(arguments, flag, fallback), 3, format);
  return ColumnReader(numbers).vector<3>();
}

Scenario typed_scenario(const Arguments& arguments, const Format& format) {
  refuse_any(arguments, {"--columns"}, "a case that is typed as flags");
  const auto q =
      read_numbers("--attitude", value_of(arguments, "--attitude", "1,0,0,0"), 4, format);
  Scenario scenario{{read_tensor("--inertia", value_of(arguments, "--inertia"), format),
                     {ColumnReader(q).quaternion(), vector_of(arguments, "--rate", format)},
                     vector_of(arguments, "--torque", format, "0,0,0")},
                    read_numbers("--dt", value_of(arguments, "--dt"), 1, format).front()};
  at_place("--attitude", [&] { require_attitude(scenario.motion.start.q); });
  value_of(arguments, "--steps");
  scenario.steps = *count_in(arguments, "--steps", 0, max_steps);
  return scenario;
}

/// Says on standard error whatever is not as expected.
Outcome judge(const std::string& prefix, const Gap& peak, std::optional<double> limit,
              const std::optional<Loss>& loss, const std::string& unit) {
  if (loss) {
    fmt::print(stderr, "{}{}", prefix, report::describe(*loss, unit));
  }
  const DoubleInterval& attitude = peak[Quantity::attitude];
  if (limit && attitude.lo > *limit) {
    fmt::print(stderr, "{}the attitude is off by at least {} arcsec, past the limit of {}\n",
               prefix, report::rounded_down(attitude.lo, limit), *limit);
    return Outcome::wrong;
  }
  if (limit && !loss && attitude.hi > *limit) {
    fmt::print(stderr, "{}undecided: the attitude's error is too near the limit to place\n",
               prefix);
    return Outcome::open;
  }
  return loss ? Outcome::open : Outcome::as_expected;
}

/// Before the work, so that none is lost for want of a place to write it.
void prepare_history(const Arguments& arguments) {
  if (arguments.has("--history")) {
    const auto folder = std::filesystem::path(arguments.text("--history")).parent_path();
    prepare_folder(folder.empty() ? "." : folder);
  }
}

void write_history(const Arguments& arguments, const std::string& csv) {
  if (arguments.has("--history")) {
    write_file(arguments.text("--history"), csv);
  }
}

int run_log(const Arguments& arguments, const Format& format) {
  refuse_any(arguments, {"TABLE", "--attitude", "--rate", "--steps", "--points"}, "--log");
  LogRequest request{arguments.text("--log"),
                     arguments.text("--columns"),
                     format,
                     read_tensor("--inertia", value_of(arguments, "--inertia"), format),
                     vector_of(arguments, "--torque", format, "0,0,0"),
                     std::nullopt,
                     top_precision(arguments)};
  if (arguments.has("--dt")) {
    request.dt = read_numbers("--dt", arguments.text("--dt"), 1, format).front();
  }
  const std::optional<double> limit = attitude_limit(arguments);
  prepare_history(arguments);
  std::string csv;
  const LogSummary summary = judge_log(request, arguments.has("--history") ? &csv : nullptr);
  fmt::print("{}", arguments.has("--json") ? print_json(to_json_tree(summary)) + '\n'
                                           : report::describe(summary));
  write_history(arguments, csv);
  return exit_code(judge("", summary.peak, limit, summary.loss, "row"));
}

int run_scenarios(const Arguments& arguments, const Format& format,
                  const std::vector<Scenario>& scenarios) {
  HistoryOptions options{.top_precision = top_precision(arguments)};
  options.points = count_in(arguments, "--points", 1, max_points).value_or(options.points);
  const std::optional<double> limit = attitude_limit(arguments);
  prepare_history(arguments);
  JsonTree list{.kind = JsonTree::Kind::array};
  std::string csv = history_csv_header();
  Outcome worst = Outcome::as_expected;
  for (std::size_t row = 1; row <= scenarios.size(); ++row) {
    const History history = follow(scenarios[row - 1], format, options);
    const std::string prefix = arguments.has("TABLE") ? fmt::format("row {}: ", row) : "";
    if (arguments.has("--json")) {
      list.children.push_back(to_json_tree(history));
    } else {
      fmt::print("{}{}{}", row > 1 ? "\n" : "", prefix, report::describe(history));
    }
    if (arguments.has("--history")) {
      csv += history_csv_rows(row, history);
    }
    worst =
        std::max(worst, judge(prefix, history.peak(&Split::total), limit, history.loss, "step"));
  }
  if (arguments.has("--json")) {
    fmt::print("{}\n", print_json(list));
  }
  write_history(arguments, csv);
  return exit_code(worst);
}

int run(const Arguments& arguments) {
  const Format format = arguments.format(Format::binary64());
  if (arguments.has("--log")) {
    return run_log(arguments, format);
  }
  if (!arguments.has("TABLE")) {
    return run_scenarios(arguments, format, {typed_scenario(arguments, format)});
  }
  refuse_any(arguments, {"--inertia", "--attitude", "--rate", "--torque", "--dt", "--steps"},
             "a TABLE, whose rows give it");
  return run_scenarios(
      arguments, format,
      read_scenarios(arguments.text("TABLE"), format, arguments.text("--columns")));
}

} // namespace

Verb trajectory_verb() {
  using Kind = Parameter::Kind;
  return {
      "trajectory",
      "Split the error of an attitude run into rounding and truncation",
      {{Kind::optional, "TABLE", "Rows of propagate's inputs, or - for standard input"},
       {Kind::option, "--format", "binary32, binary64 (the default) or mpfr:BITS"},
       {Kind::flag, "--json", "Print JSON"},
       {Kind::option, "--inertia", "Three principal moments, or nine entries: 4,9,12"},
       {Kind::option, "--attitude", "The starting quaternion, scalar first; 1,0,0,0 by default"},
       {Kind::option, "--rate", "The starting body rate: 0.8,-0.5,0.35"},
       {Kind::option, "--torque", "The constant body torque; 0,0,0 by default"},
       {Kind::option, "--dt", "The step; for a log, the time between rows in place of a column"},
       {Kind::option, "--steps", fmt::format("How many steps, up to {}", max_steps)},
       {Kind::option, "--log", "Judge this table of time, qw qx qy qz (or s1 s2 s3) and wx wy wz"},
       {Kind::option, "--columns", "Where the columns are: NAME=HEADING or NAME=POSITION, ..."},
       {Kind::option, "--history", "Write the errors along the run to this CSV file"},
       {Kind::option, "--points", "How many evenly spaced steps the history has; 20 by default"},
       {Kind::option, "--arcsec", "Exit with 1 if the attitude is further off at any such point"},
       {Kind::option, "--max-bits", "The top precision of the enclosures"}},
      run};
}

} // namespace ulpgauge::cli
