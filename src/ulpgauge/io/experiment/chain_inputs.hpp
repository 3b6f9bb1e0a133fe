// The [inputs] of an experiment on chains or on models. All throw InputError.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "ulpgauge/io/experiment/setting.hpp"
#include "ulpgauge/measure/chain/sources.hpp"
#include "ulpgauge/study/trial.hpp"

namespace ulpgauge::chain {

/// A source of figures, with the kernel's inputs and one coordinate for each of their columns.
struct Inputs {
  std::shared_ptr<const FigureSource> source;
  std::vector<Group> groups;
  std::vector<Coordinate> coordinates;
  /// Whether no world matrix of the domain can overflow, which a proof needs to know.
  bool is_finite = false;
};

Inputs read_population(const Setting& inputs, Target target, const Format& format);

/// Also notes the files, and sets the number of samples and how a witness is described.
Inputs read_models(const Setting& inputs, const Setting& models,
                   const std::filesystem::path& folder, Target target, Trial& trial);

} // namespace ulpgauge::chain
