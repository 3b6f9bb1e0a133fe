// Runs `check` on the rows of a table.
#pragma once

#include <vector>

#include "ulpgauge/io/table/reader.hpp"
#include "ulpgauge/study/check/check.hpp"

namespace ulpgauge::check {

/// The kernel's output columns, which may hold NaN.
std::vector<TableColumn> output_columns(const Request& request);
/// The inputs and then, unless the kernel is to compute them, the outputs.
std::vector<TableColumn> row_columns(const Request& request);

/// `table` was opened with `row_columns`, or with at least the inputs if there is an `outputs`
/// table, which was opened with `output_columns` and has as many rows. Throws InputError.
Result check_table(const Request& request, TableReader& table, TableReader* outputs = nullptr);

} // namespace ulpgauge::check
