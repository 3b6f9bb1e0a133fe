// Not written yet.
#include "ulpgauge/cli/verb.hpp"
#include "ulpgauge/support/error.hpp"

namespace ulpgauge::cli {

Verb sample_verb() {
  return {"sample", "", {}, [](const Arguments&) -> int { throw InputError("not written yet"); }};
}

} // namespace ulpgauge::cli
