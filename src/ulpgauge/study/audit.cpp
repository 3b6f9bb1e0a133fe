// Not written yet.
#include "ulpgauge/study/audit.hpp"

namespace ulpgauge {

Audit audit_claim(const Trial&, std::size_t, const ClaimResult&, Executor&) { return {}; }

} // namespace ulpgauge
