// One kernel as the meaning of another.
#pragma once

#include "ulpgauge/subjects/request.hpp"

namespace ulpgauge {

/// Makes `meaning`'s reference that of `subject`, under the preconditions of both. Columns are
/// matched by name where they can be, and else by position; InputError explains a mismatch. The
/// subject takes over the meaning's roles, and its bases where they still make sense.
void adopt_meaning(ResolvedKernel& subject, const ResolvedKernel& meaning);

} // namespace ulpgauge
