#include "ulpgauge/number/format.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <utility>

#include <fmt/core.h>

#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge {
namespace {

thread_local Format scoped_format = Format::binary64();

constexpr std::array<std::pair<std::string_view, Format>, 6> named_formats{
    {{"binary16", Format::binary16()},
     {"bfloat16", Format::bfloat16()},
     {"binary32", Format::binary32()},
     {"binary64", Format::binary64()},
     {"binary80", Format::binary80()},
     {"binary128", Format::binary128()}}};

constexpr std::string_view flush_suffix = "-ftz";

/// Of the field that holds the exponents up to `emax`.
constexpr int exponent_bits_of(int emax) {
  return static_cast<int>(std::bit_width(static_cast<unsigned>(emax))) + 1;
}

/// Reads `text`, which is the part of the format `name` that is called `part`.
int read_part(std::string_view name, std::string_view part, std::string_view text, int least,
              int most) {
  int value = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, failure] = std::from_chars(text.data(), end, value);
  if (failure != std::errc() || stop != end || value < least || value > most) {
    throw InputError(fmt::format("bad format {}: {} must be a whole number from {} to {}",
                                 quote(name), part, least, most));
  }
  return value;
}

/// `stem` is `name` without its suffix.
Format parse_gradual(std::string_view name, std::string_view stem) {
  for (const auto& [known, format] : named_formats) {
    if (stem == known) {
      return format;
    }
  }
  const auto take_field = [&] {
    const std::string_view field = stem.substr(0, stem.find(':'));
    stem.remove_prefix(std::min(field.size() + 1, stem.size()));
    return field;
  };
  const std::string_view family = take_field();
  if (family == "mpfr") {
    return Format::mpfr(
        read_part(name, "BITS", stem, Format::min_precision, Format::max_precision));
  }
  if (family == "float" && stem.find(':') != std::string_view::npos) {
    const int exponent_bits = read_part(name, "E, the exponent's bits,", take_field(), 2,
                                        exponent_bits_of(Format::max_exponent));
    const int bits =
        read_part(name, "N, which counts all the bits,", stem,
                  exponent_bits + Format::min_precision, exponent_bits + Format::max_precision);
    return Format::ieee(exponent_bits, bits - exponent_bits);
  }
  throw InputError(fmt::format("unknown format {}; the formats are binary16, bfloat16, binary32, "
                               "binary64, binary80, binary128, float:E:N and mpfr:BITS, and each "
                               "of them with -ftz",
                               quote(name)));
}

} // namespace

Format Format::parse(std::string_view name) {
  return name.ends_with(flush_suffix)
             ? parse_gradual(name, name.substr(0, name.size() - flush_suffix.size())).flushing()
             : parse_gradual(name, name);
}

std::string Format::name() const {
  if (flushes) {
    return gradual().name().append(flush_suffix);
  }
  for (const auto& [known, format] : named_formats) {
    if (*this == format) {
      return std::string(known);
    }
  }
  if (*this == mpfr(precision)) {
    return fmt::format("mpfr:{}", precision);
  }
  if (emin == 1 - emax && std::has_single_bit(static_cast<unsigned>(emax) + 1)) {
    return fmt::format("float:{}:{}", exponent_bits_of(emax), exponent_bits_of(emax) + precision);
  }
  return fmt::format("{} bits with exponents from {} to {}", precision, emin, emax);
}

FormatScope::FormatScope(const Format& format) : outer_(std::exchange(scoped_format, format)) {}

FormatScope::~FormatScope() { scoped_format = outer_; }

const Format& FormatScope::current() { return scoped_format; }

} // namespace ulpgauge
