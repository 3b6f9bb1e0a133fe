// Not written yet.
#include "ulpgauge/cli/verb.hpp"
#include "ulpgauge/support/error.hpp"

namespace ulpgauge::cli {

Verb eval_verb() {
  return {"eval", "", {}, [](const Arguments&) -> int { throw InputError("not written yet"); }};
}

} // namespace ulpgauge::cli
