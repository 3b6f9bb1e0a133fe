#pragma once

#include <memory>
#include <string>
#include <vector>

#include "ulpgauge/support/error.hpp"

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

  /// Throws InputError on every rank unless all pass the same `text`, which stands for `what`.
  void require_same(const std::string& text, const std::string& what) {
    const std::vector<std::string> all = exchange(text);
    for (std::size_t other = 1; other < all.size(); ++other) {
      if (all[other] != all[0]) {
        throw InputError("ranks 0 and " + std::to_string(other) + " differ in " + what +
                         "; give every rank the same program, command and files");
      }
    }
  }

  [[nodiscard]] bool is_leader() const { return rank() == 0; }
};

/// MPI's ranks under a launcher, and otherwise a process on its own. Only the program links this,
/// so that the library does not depend on MPI. Throws InputError if the launcher started processes
/// that cannot be joined.
std::unique_ptr<Ranks> join_ranks();

} // namespace ulpgauge
