// The [inputs] of an experiment on chains or on models. All throw InputError.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "ulpgauge/io/experiment/setting.hpp"
#include "ulpgauge/study/trial.hpp"
#include "ulpgauge/subjects/skeleton/chain/sources.hpp"

namespace ulpgauge::chain {

/// A source of skeletons, with the kernel's inputs and one coordinate for each of their columns.
struct Inputs {
  std::shared_ptr<const SkeletonSource> source;
  std::vector<Group> groups;
  std::vector<Coordinate> coordinates;
  /// Of every chain of the domain, where they are known. The base is left empty.
  std::optional<AffineChain> limits;
};

Inputs read_population(const Setting& inputs, Target target, const Format& format);

/// Also notes the files, and sets the number of samples and how a witness is described.
Inputs read_models(const Setting& inputs, const Setting& models,
                   const std::filesystem::path& folder, Target target, Trial& trial);

} // namespace ulpgauge::chain
