// `KERNEL --input GROUP=LO,HI ...` or `FILE.toml`, for the verbs that study one kernel on one
// domain. The flags become the text of an experiment, which is loaded as any other is.
#pragma once

#include <cstdint>
#include <filesystem>

#include "ulpgauge/cli/verb.hpp"
#include "ulpgauge/io/experiment/draft.hpp"
#include "ulpgauge/run/ranks.hpp"
#include "ulpgauge/subjects/request.hpp"

namespace ulpgauge::cli {

constexpr const char* kernel_or_experiment_help =
    "A name from list, FILE#NAME for FPCore, C, C++, Rust or IR, or an experiment FILE.toml";

/// `parameters`, and then --input, --format, --seed, --samples, --search, --threads, the kernel
/// flags and the proof flags.
std::vector<Parameter> with_experiment_flags(std::vector<Parameter> parameters);

/// Finds the kernel. Those of the inputs in `given` that are its integer parameters go into it, and
/// out of `given`.
ResolvedKernel resolve_with_integers(const std::string& kernel, KernelRequest request,
                                     Fields& given);

/// What a verb spends where neither a flag nor the file says.
struct DefaultEffort {
  std::uint64_t samples = 20'000;
  std::uint64_t search_evaluations = 20'000;
};

struct FlaggedExperiment {
  ExperimentDraft draft;
  /// It has exactly one trial. That has the file's claims, or else one that only measures the
  /// kernel's default base.
  Experiment experiment;
  /// The groups and columns that nobody gave a range, each with what was assumed, in the form that
  /// --input takes.
  Fields assumed;

  [[nodiscard]] Trial& trial() { return experiment.trials.front(); }
  [[nodiscard]] const Trial& trial() const { return experiment.trials.front(); }
};

/// `kernel` is a KERNEL or a FILE.toml, whose settings the flags override. For a KERNEL, an input
/// without --input gets the range of the precondition, or else the population of its role, or else
/// an assumed range. What was assumed, and the trial's notes, are printed on standard error.
/// Throws InputError, which names the flag or the line.
FlaggedExperiment experiment_of(const Arguments& arguments, const std::string& kernel,
                                const DefaultEffort& effort = {});

/// The draft's text, with its relative paths made right for a file that is saved as `file`.
std::string text_to_save(ExperimentDraft draft, const std::filesystem::path& file);

/// Of --threads; by default, all cores.
unsigned threads_of(const Arguments& arguments, const Ranks& ranks = {});

} // namespace ulpgauge::cli
