// Not written yet.
#include "ulpgauge/measure/search.hpp"

namespace ulpgauge {

std::optional<Candidate> search(const Problem&, std::size_t, std::uint64_t, std::uint64_t,
                                const std::optional<Candidate>&, Executor&) {
  return {};
}

} // namespace ulpgauge
