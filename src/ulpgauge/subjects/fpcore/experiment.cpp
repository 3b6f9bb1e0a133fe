#include "ulpgauge/subjects/fpcore/experiment.hpp"

#include <cmath>

#include <fmt/core.h>

#include "ulpgauge/io/experiment/readers.hpp"
#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/subjects/fpcore/core.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge {
namespace {

constexpr std::string_view extension = ".fpcore";

const fpcore::Core& choose(const std::vector<fpcore::Core>& cores, const Setting& kernel,
                           const std::optional<Setting>& key, std::optional<std::string> name) {
  if (key && name) {
    key->refuse("the core is named twice: here, and after the '#' in kernel");
  }
  if (key) {
    name = key->text();
  }
  if (!name && cores.size() > 1) {
    kernel.refuse(fmt::format("the file has {} cores; choose one, as in core = \"{}\"",
                              cores.size(), printable(cores[0].name)));
  }
  return !name ? cores[0] : *at_place(key.value_or(kernel).place(), [&] {
    return &fpcore::find_core(cores, *name);
  });
}

/// Gives each argument that [inputs] leaves out its range in :pre.
void complete_inputs(const Setting& root, const Setting& kernel, const fpcore::Core& core) {
  if (!root.find("inputs")) {
    root.set("inputs", kernel.sibling_table());
  }
  const Setting inputs = root.at("inputs");
  if (inputs.find("table") || inputs.find("population")) {
    return; // A range would override their columns.
  }
  for (std::size_t i = 0; i < core.box.size(); ++i) {
    const std::string& name = core.kernel.inputs[i].name;
    const auto [lo, hi] = core.box[i];
    if (inputs.find(name)) {
      continue;
    }
    if (!std::isfinite(lo) || !std::isfinite(hi)) {
      inputs.refuse(quote(name) + " has no finite range in the core's :pre, and none in [inputs]");
    }
    const std::string range = fmt::format(R"(range = ["{}", "{}"])", to_hex(lo), to_hex(hi));
    inputs.set(name, Setting::parse(range, "the :pre of " + core.place).at("range"));
  }
}

/// `bound` on a single point shows the witness's absolute error.
void offer_replay(const std::string& path, const fpcore::Core& core, const Format& format,
                  Trial& trial) {
  const std::string command = fmt::format("ulpgauge bound {} {} --format {}", shell_word(path),
                                          shell_word("--name=" + core.name), format.name());
  trial.describe = [command](std::span<const Real> /*inputs*/, Witness& witness) {
    witness.replay = command;
    for (const auto& [name, value] : witness.inputs) {
      witness.replay += " " + shell_word(fmt::format("--at={}={}", name, value));
    }
  };
}

} // namespace

std::optional<Kernel> read_fpcore_kernel(const CaseSource& source, Trial& trial) {
  const Setting kernel = source.root.at("kernel");
  std::string file = kernel.text();
  std::optional<std::string> name;
  if (const std::size_t mark = lower_case(file).find(std::string(extension) + '#');
      mark != std::string::npos) {
    name = file.substr(mark + extension.size() + 1);
    file.resize(mark + extension.size());
  }
  if (!lower_case(file).ends_with(extension)) {
    return {};
  }
  const std::vector<fpcore::Core> cores =
      at_place(kernel.place(), [&] { return fpcore::read_cores(source.folder / file); });
  const fpcore::Core& core = choose(cores, kernel, source.root.find("core"), name);
  if (!core.unsupported.empty()) {
    kernel.refuse(fmt::format("{}: {} uses {}, which is not supported", core.place,
                              quote(core.name), core.unsupported));
  }
  for (const Group& argument : core.kernel.inputs) {
    for (const char* reserved : {"out", "computed", "ulp", "eps", "tiny", "table", "population"}) {
      if (argument.name == reserved) {
        kernel.refuse(fmt::format("{}: rename the argument {}, which experiments use otherwise",
                                  core.place, quote(reserved)));
      }
    }
  }
  complete_inputs(source.root, kernel, core);
  trial.input_files.push_back(file);
  trial.is_catalogued = false;
  const Format format = read_format(source, core.kernel.default_format);
  if (format.fits_double() && !source.root.find("fault")) {
    offer_replay(file, core, format, trial);
  }
  return core.kernel;
}

} // namespace ulpgauge
