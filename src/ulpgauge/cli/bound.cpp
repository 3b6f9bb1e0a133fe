// Not written yet.
#include "ulpgauge/cli/verb.hpp"
#include "ulpgauge/support/error.hpp"

namespace ulpgauge::cli {

Verb bound_verb() {
  return {"bound", "", {}, [](const Arguments&) -> int { throw InputError("not written yet"); }};
}

} // namespace ulpgauge::cli
