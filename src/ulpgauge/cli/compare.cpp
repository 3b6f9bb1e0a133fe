// Not written yet.
#include "ulpgauge/cli/verb.hpp"
#include "ulpgauge/support/error.hpp"

namespace ulpgauge::cli {

Verb compare_verb() {
  return {"compare", "", {}, [](const Arguments&) -> int { throw InputError("not written yet"); }};
}

} // namespace ulpgauge::cli
