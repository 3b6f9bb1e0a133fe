// What an instruction rounds to. Besides its three named values, a Rounding can be a fixed format,
// which stays the same whatever the subject's format is.
#pragma once

#include <cstdint>

#include "ulpgauge/number/format.hpp"
#include "ulpgauge/tape/op.hpp"

namespace ulpgauge {

/// Packs the precision, emin and emax into 20 bits each, above a bit for `emulated` and below one
/// for `flushes`. Each is stored plus 2^19, and must be smaller than that in size. Only binary32
/// and binary64 are not emulated.
constexpr Rounding fixed_rounding(const Format& format) {
  std::uint64_t bits = format.flushes ? 1 : 0;
  for (const int field : {format.precision, format.emin, format.emax}) {
    bits = bits << 20U | static_cast<std::uint64_t>(field + 0x80000);
  }
  const bool is_hardware = format == Format::binary32() || format == Format::binary64();
  return Rounding{bits << 1U | (is_hardware ? 0U : 1U)};
}

constexpr bool is_fixed(Rounding rounding) {
  return rounding != Rounding::subject && rounding != Rounding::wide && rounding != Rounding::exact;
}

/// The format that a rounded instruction rounds to.
constexpr Format format_of(Rounding rounding, const Format& subject) {
  if (!is_fixed(rounding)) {
    return rounding == Rounding::wide ? subject.wide() : subject;
  }
  const auto bits = static_cast<std::uint64_t>(rounding);
  const auto field = [&](unsigned shift) {
    return static_cast<int>(bits >> shift & 0xfffffU) - 0x80000;
  };
  return {field(41), field(21), field(1), (bits & 1U) != 0, bits >> 61U != 0};
}

/// Whether every value of `inner` is one of `outer`, in every format of the subject.
constexpr bool includes(Rounding outer, Rounding inner) {
  if (outer == inner || outer == Rounding::exact) {
    return true;
  }
  if (!is_fixed(inner)) {
    return outer == Rounding::wide && inner == Rounding::subject;
  }
  // No wide format is narrower than that of binary32.
  const Format least = Format::binary32();
  return outer != Rounding::subject && format_of(outer, least).includes(format_of(inner, least));
}

/// Roundings are only partly ordered, by `includes`.
bool operator<(Rounding, Rounding) = delete;
bool operator>(Rounding, Rounding) = delete;
bool operator<=(Rounding, Rounding) = delete;
bool operator>=(Rounding, Rounding) = delete;

} // namespace ulpgauge
