// What `trajectory` prints and writes. Bounds are rounded outward, and lines end with a newline.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "ulpgauge/io/json_writer.hpp"
#include "ulpgauge/subjects/rigid_body/log_judge.hpp"

namespace ulpgauge::trajectory {

std::string text_of(const History& history);
std::string text_of(const LogSummary& summary);

/// A line for each reason why the claim on the attitude is not as expected, after `prefix`.
/// `point` is "step" or "row".
std::string complaints(const std::string& prefix, const ClaimResult& attitude,
                       const std::optional<Loss>& loss, const std::string& point);

json::Text json_of(const History& history);
json::Text json_of(const LogSummary& summary);

/// The table's first row is 1.
std::string history_csv_header();
std::string history_csv_rows(std::size_t row, const History& history);
std::string log_csv_header();
std::string log_csv_row(std::uint64_t row, double time, const Gap& gap);

} // namespace ulpgauge::trajectory
