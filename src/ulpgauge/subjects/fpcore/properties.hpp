// The properties of a core, of an argument or of an annotation.
#pragma once

#include <optional>
#include <span>

#include "ulpgauge/number/format.hpp"
#include "ulpgauge/subjects/fpcore/datum.hpp"

namespace ulpgauge::fpcore {

/// Valid FPCore that no tape can express.
struct Unsupported {
  std::string feature;
  /// Whether it is past a limit that fewer passes of its open loops might meet.
  bool may_shrink = false;
};

struct Precision {
  enum class Kind : std::uint8_t { floating, integer, real };

  Kind kind = Kind::floating;
  /// Integers are held in binary64.
  Format format;
};

/// The `:key value` pairs that start at a list's item `first`.
struct Properties {
  Properties() = default;
  Properties(const Datum& list, std::size_t first);

  /// Throws Unsupported, also for a :round other than to nearest, ties to even.
  [[nodiscard]] std::optional<Precision> precision() const;
  [[nodiscard]] const Datum* find(std::string_view key) const;

  std::span<const Datum> pairs;
  /// The items after them.
  std::span<const Datum> rest;
};

/// Properties, and the one expression that follows them.
struct Annotated : Properties {
  Annotated(const Datum& list, std::size_t first);

  [[nodiscard]] const Datum& body() const { return rest[0]; }
};

} // namespace ulpgauge::fpcore
