// The errors of a run or a log as claims and a plot. They cover the points that were enclosed, and
// say nothing of the time between them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "ulpgauge/subjects/rigid_body/history.hpp"

namespace ulpgauge::trajectory {

/// Gathers one part of the error, point by point, in constant memory.
class ErrorTrace {
public:
  /// `part` is "total", "rounding" or "truncation". `arcsec` limits the attitude's error.
  ErrorTrace(const std::string& part, const Format& format, std::optional<double> arcsec);

  /// `where` is the witness to give, without its error, if this point is the worst. `is_lost` says
  /// that an enclosure has been lost by then.
  void add(double time, const Gap& gap, bool is_lost, const Witness& where);

  /// Appends the claims on the attitude and on the rate, in that order, and a line to the plot,
  /// which must be the last of the series.
  void finish(Results& results) const;

private:
  static constexpr std::size_t max_plotted = 200;

  ClaimResult attitude_;
  ClaimResult rate_;
  Series::Line line_;
  /// Each plotted point has the largest error of this many, and the time of the last of them.
  std::uint64_t stride_ = 1;
  std::uint64_t plotted_ = 0;
};

/// An empty plot of the attitude's error, and no claims yet. `title` also names the subject.
Results start_results(const std::string& title, std::string_view description, const Format& format);

/// The first claim is on the total error of the attitude. `source` names where the scenario came
/// from, and `row` is its row there, if that is a table.
Results results_of(const Scenario& scenario, const History& history, std::optional<double> arcsec,
                   const std::string& source, std::optional<std::uint64_t> row);

/// Adds the results of a table's next row. Only the first few rows keep their plots.
void append(Results& table, const Results& row);

} // namespace ulpgauge::trajectory
