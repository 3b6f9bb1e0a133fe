// [[claim]], [[finding]] and [[statement]]. Both functions throw InputError.
#pragma once

#include <vector>

#include "ulpgauge/io/experiment/setting.hpp"
#include "ulpgauge/study/experiment.hpp"

namespace ulpgauge {

/// Adds the claims and then the findings to a trial that has its kernel.
void read_claims(const Setting& root, Trial& trial);

std::vector<StatementRule> read_statements(const Setting& root, const Trial& trial);

/// The text under `key`, or `fallback` if that is missing or empty.
std::string text_or(const Setting& table, std::string_view key, const std::string& fallback = {});

} // namespace ulpgauge
