// Results on disk. Failures throw InputError.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "ulpgauge/study/results.hpp"

namespace ulpgauge {

Results load_results(const std::filesystem::path& file);

/// Every *.json directly in a folder, hidden files aside, in order of name. Never empty.
std::vector<std::filesystem::path> results_files_in(const std::filesystem::path& folder);

} // namespace ulpgauge
