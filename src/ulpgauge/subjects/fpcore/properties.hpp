// The properties of a core or of an annotation.
#pragma once

#include <optional>
#include <span>

#include "ulpgauge/number/format.hpp"
#include "ulpgauge/subjects/fpcore/datum.hpp"

namespace ulpgauge::fpcore {

/// Valid FPCore that no tape can express.
struct Unsupported {
  std::string feature;
};

/// The `:key value` pairs at the front of a list's items, and the expression that follows them.
struct Annotated {
  Annotated(const Datum& list, std::size_t first);

  /// Of :precision. Throws Unsupported, also for a :round other than to nearest, ties to even.
  [[nodiscard]] std::optional<Format> format() const;
  [[nodiscard]] bool is_real() const;
  [[nodiscard]] const Datum* find(std::string_view key) const;

  std::span<const Datum> properties;
  const Datum* body = nullptr;
};

} // namespace ulpgauge::fpcore
