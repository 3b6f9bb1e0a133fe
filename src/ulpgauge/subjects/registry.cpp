#include "ulpgauge/subjects/registry.hpp"

#include <algorithm>
#include <iterator>

#include "ulpgauge/subjects/formulas/formulas.hpp"
#include "ulpgauge/subjects/fpcore/experiment.hpp"
#include "ulpgauge/subjects/rigid_body/kernels.hpp"
#include "ulpgauge/subjects/skeleton/chain/kernel.hpp"
#include "ulpgauge/subjects/skeleton/chain/problem.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge {

const std::vector<Kernel>& all_kernels() {
  static const std::vector<Kernel> kernels = [] {
    std::vector<Kernel> all;
    for (const auto family : {dynamics_kernels, trajectory_kernels, frame_kernels,
                              transform_kernels, rotation_kernels, build_variant_kernels}) {
      std::vector<Kernel> members = family();
      std::move(members.begin(), members.end(), std::back_inserter(all));
    }
    return all;
  }();
  return kernels;
}

const Kernel& find_kernel(std::string_view name) {
  std::vector<std::string> names = chain::kernel_names();
  if (std::count(names.begin(), names.end(), name) != 0) {
    throw InputError(quote(name) + " has no fixed columns, and runs only in an experiment");
  }
  for (const Kernel& kernel : all_kernels()) {
    if (kernel.name == name) {
      return kernel;
    }
    names.push_back(kernel.name);
  }
  throw InputError(unknown_name("kernel", name, names));
}

void read_named_problem(const CaseSource& source, Trial& trial) {
  if (chain::read_problem(source, trial)) {
    return;
  }
  if (const auto core = read_fpcore_kernel(source, trial)) {
    read_problem_of(*core, source, trial);
    return;
  }
  const Setting kernel = source.root.at("kernel");
  const std::string name = kernel.text();
  read_problem_of(at_place(kernel.place(), [&] { return find_kernel(name); }), source, trial);
}

} // namespace ulpgauge
