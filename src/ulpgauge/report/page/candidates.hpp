// The evidence on each kernel, gathered from all the experiments.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "ulpgauge/report/page/outline.hpp"

namespace ulpgauge::report {

/// The cases of one claim that share a kernel and a format, and their place in the report.
struct Candidate : Evidence {
  const Chapter* chapter = nullptr;
  const Topic* topic = nullptr;
};

/// A kernel's name, and whether it is built in: a user's kernel may have the same name.
using KernelKey = std::pair<std::string, bool>;

/// Faulty cases are left out. For each kernel the hardware's formats come first, and then the
/// others, by precision.
std::map<KernelKey, std::vector<Candidate>> candidates_in(const std::vector<Chapter>& chapters);

} // namespace ulpgauge::report
