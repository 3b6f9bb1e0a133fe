// Inputs whose range is open at one end or both. A uniform draw would give only the largest
// numbers, so they are spread over the format's binades, with either sign that the range allows,
// and are zero in one sample of 64 if it allows that.
#pragma once

#include <string>
#include <vector>

#include "ulpgauge/model/domain_builder.hpp"

namespace ulpgauge {

class OpenRanges {
public:
  /// The kernel and the format are those of the builder, which must outlive this.
  OpenRanges(const Signature& kernel, const Format& format, DomainBuilder& builder);

  /// Gives the builder the range of one column. Unless it is open it is finite, and uniform.
  void set(std::size_t column, const Real& lo, const Real& hi, bool is_open);
  /// In place of the builder's `build`.
  [[nodiscard]] Domain build() const;

private:
  /// The ends are finite.
  struct Spread {
    std::size_t column;
    Real lo;
    Real hi;
  };

  DomainBuilder* builder_;
  std::vector<std::string> names_;
  std::vector<Format> formats_;
  std::vector<bool> is_count_;
  std::vector<Spread> spread_;
};

/// A sentence that tells the user of such columns. Empty if there are none.
std::string open_ranges_note(const std::vector<std::string>& columns);

} // namespace ulpgauge
