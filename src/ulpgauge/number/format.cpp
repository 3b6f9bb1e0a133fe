#include "ulpgauge/number/format.hpp"

#include <charconv>
#include <utility>

#include <fmt/core.h>

#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge {
namespace {

thread_local Format scoped_format = Format::binary64();

} // namespace

Format Format::parse(std::string_view name) {
  if (name == "binary32") {
    return binary32();
  }
  if (name == "binary64") {
    return binary64();
  }
  constexpr std::string_view prefix = "mpfr:";
  if (!name.starts_with(prefix)) {
    throw InputError(fmt::format(
        "unknown format {}; the formats are binary32, binary64 and mpfr:BITS", quote(name)));
  }
  int bits = 0;
  const char* const end = name.data() + name.size();
  const auto [stop, failure] = std::from_chars(name.data() + prefix.size(), end, bits);
  if (failure != std::errc() || stop != end || bits < min_precision || bits > max_precision) {
    throw InputError(fmt::format("bad format {}: BITS must be a whole number from {} to {}",
                                 quote(name), min_precision, max_precision));
  }
  return mpfr(bits);
}

std::string Format::name() const {
  if (emulated) {
    return fmt::format("mpfr:{}", precision);
  }
  return *this == binary32() ? "binary32" : "binary64";
}

FormatScope::FormatScope(const Format& format) : outer_(std::exchange(scoped_format, format)) {}

FormatScope::~FormatScope() { scoped_format = outer_; }

const Format& FormatScope::current() { return scoped_format; }

} // namespace ulpgauge
