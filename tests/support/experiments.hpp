// Experiment texts and results for tests that run the program.
#pragma once

#include <string>

#include "support/harness.hpp"
#include "ulpgauge/io/results_json.hpp"

namespace ulpgauge::testing {

/// Lines 1 to 5 of an experiment, which ends in its [inputs]; add claims to it.
inline const std::string site_experiment = "kernel = 'force_at_site'\n"
                                           "samples = 3000\n"
                                           "[inputs]\n"
                                           "s = [-1, 1]\n"
                                           "f = [-1e3, 1e3]\n";

inline Results read_results(const Scratch& scratch, const std::string& name) {
  return results_from_json(scratch.read(name), name);
}

/// The part of a results file that must not depend on how it was run.
inline std::string outside_run(const Scratch& scratch, const std::string& name) {
  Results results = read_results(scratch, name);
  results.run = {};
  return to_json(results);
}

} // namespace ulpgauge::testing
