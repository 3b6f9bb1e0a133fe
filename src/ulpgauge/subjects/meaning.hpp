// One kernel as the meaning of another.
#pragma once

#include "ulpgauge/model/wiring.hpp"
#include "ulpgauge/subjects/request.hpp"

namespace ulpgauge {

/// Puts `meaning` behind the columns of `subject`. In the InputError for a mismatch, `relation`
/// stands before its name.
Wiring wiring_of(const Kernel& subject, const Kernel& meaning, std::string_view relation);

/// Makes `meaning`'s reference that of `subject`, under the preconditions of both. Columns are
/// matched by name where they can be, and else by position; InputError explains a mismatch. The
/// subject takes over the meaning's roles, and its bases where they still make sense.
void adopt_meaning(ResolvedKernel& subject, const ResolvedKernel& meaning);

} // namespace ulpgauge
