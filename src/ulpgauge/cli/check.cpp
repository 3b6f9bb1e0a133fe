// Not written yet.
#include "ulpgauge/cli/verb.hpp"
#include "ulpgauge/support/error.hpp"

namespace ulpgauge::cli {

Verb check_verb() {
  return {"check", "", {}, [](const Arguments&) -> int { throw InputError("not written yet"); }};
}

} // namespace ulpgauge::cli
