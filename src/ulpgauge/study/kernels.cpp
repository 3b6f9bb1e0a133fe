#include "ulpgauge/study/kernels.hpp"

#include <algorithm>
#include <iterator>

#include "ulpgauge/catalog/catalog.hpp"
#include "ulpgauge/measure/chain/kernel.hpp"
#include "ulpgauge/measure/trajectory/kernels.hpp"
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

} // namespace ulpgauge
