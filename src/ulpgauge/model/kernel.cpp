#include "ulpgauge/model/kernel.hpp"

#include <algorithm>
#include <utility>

namespace ulpgauge {

void Kernel::define(Tape tape) {
  reference = without_rounding(tape);
  subject = std::move(tape);
}

const Kernel* kernel_named(Catalog catalog, std::string_view name) {
  const auto found = std::find_if(catalog.begin(), catalog.end(),
                                  [&](const Kernel& kernel) { return kernel.name == name; });
  return found == catalog.end() ? nullptr : &*found;
}

} // namespace ulpgauge
