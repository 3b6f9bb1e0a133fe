// Injected faults: other subjects of a kernel's meaning, which a good tolerance must tell from it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ulpgauge/model/kernel.hpp"

namespace ulpgauge {

struct InjectedFault {
  enum class Kind : std::uint8_t {
    /// Every output is off by `size` times itself.
    relative,
    /// Every output is off by `size`.
    offset,
    /// Every output has the wrong sign.
    negated,
    /// Every output is zero.
    zero,
    /// Every output holds the next one's value, and the last the first's.
    misplaced,
    /// The sum at `site` becomes a difference, or the reverse.
    flipped_sign,
    /// The sum or difference at `site` loses one of its terms.
    dropped_term,
  };

  Kind kind = Kind::zero;
  double size = 0;
  /// From 1 to `fault_sites`, in the order of the subject's tape.
  std::size_t site = 1;

  [[nodiscard]] bool has_size() const { return kind == Kind::relative || kind == Kind::offset; }
  [[nodiscard]] bool has_site() const { return kind >= Kind::flipped_sign; }
};

/// How many sums and differences the subject has; none if it has no tape.
std::size_t fault_sites(const KernelSubject& subject);

/// The kernel with a faulty subject, and the same meaning and bases. Throws InputError if there is
/// no such site.
Kernel with_fault(Kernel kernel, const InjectedFault& fault);

} // namespace ulpgauge
