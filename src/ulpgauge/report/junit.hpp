#pragma once

#include <span>
#include <string>

#include "ulpgauge/study/results.hpp"

namespace ulpgauge {

/// A suite for each experiment and a test for each case of each claim. A wrong outcome is a
/// failure and an open one an error, so that a test passes just where `run` would exit with 0.
/// Suites that share a title are named after their files too.
std::string junit_xml(std::span<const Results> experiments);

} // namespace ulpgauge
