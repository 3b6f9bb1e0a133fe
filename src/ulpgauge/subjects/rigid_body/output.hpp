// What `trajectory` writes for other programs. Bounds are printed outward.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "ulpgauge/io/json_tree.hpp"
#include "ulpgauge/subjects/rigid_body/log_judge.hpp"

namespace ulpgauge::trajectory {

JsonTree to_json_tree(const History& history);
JsonTree to_json_tree(const LogSummary& summary);

/// Lines of CSV, each with its newline. The table's first row is 1.
std::string history_csv_header();
std::string history_csv_rows(std::size_t row, const History& history);
std::string log_csv_header();
std::string log_csv_row(std::uint64_t row, double time, const Gap& gap);

} // namespace ulpgauge::trajectory
