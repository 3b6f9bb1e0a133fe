#pragma once

#include <memory>
#include <string>
#include <vector>

namespace ulpgauge {

/// The processes that share a run; this base class is a process on its own. Every rank runs the
/// same code and makes the same exchanges, and rank 0 alone writes.
class Ranks {
public:
  virtual ~Ranks() = default;

  [[nodiscard]] virtual unsigned rank() const { return 0; }
  [[nodiscard]] virtual unsigned count() const { return 1; }
  /// How many of them are on this machine.
  [[nodiscard]] virtual unsigned neighbours() const { return 1; }

  /// Every rank's message, in the order of the ranks.
  virtual std::vector<std::string> exchange(const std::string& message) { return {message}; }

  [[nodiscard]] bool is_leader() const { return rank() == 0; }
};

/// MPI's ranks under a launcher, and otherwise a process on its own. Only the program links this,
/// so that the library does not depend on MPI.
std::unique_ptr<Ranks> join_ranks();

} // namespace ulpgauge
