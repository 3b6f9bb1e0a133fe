#include "ulpgauge/subjects/source/lift/flags.hpp"

#include <algorithm>
#include <array>

#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::source {
namespace {

constexpr auto nowhere = std::string_view::npos;

/// Without their "-f" or "-", which a pragma may leave out.
constexpr auto unsafe_options = std::to_array<std::string_view>(
    {"fast-math", "Ofast", "optimize=fast", "unsafe-math", "finite-math", "associative-math",
     "reciprocal-math", "no-signed-zeros", "approx-func", "no-honor-", "fp-model=fast",
     "fp-model=aggressive", "denormal-fp-math", "daz-ftz", "single-precision-constant"});

bool has_unsafe_option(std::string_view text) {
  return std::ranges::any_of(unsafe_options, [&](std::string_view option) {
    const std::size_t at = text.find(option);
    return at != nowhere && !text.substr(0, at).ends_with("no-");
  });
}

} // namespace

void check_cflags(std::span<const std::string> cflags) {
  for (const std::string& flag : cflags) {
    const bool is_option = flag.starts_with("-f") || flag.starts_with("-m") ||
                           flag.starts_with("-O") || flag.starts_with("--optimize");
    if ((is_option && has_unsafe_option(flag) && flag.find('/') == nowhere) ||
        flag.starts_with("-ffp-contract=fast") || flag == "-ffp-contract=on") {
      throw InputError(quote(flag) + " lets the compiler change the arithmetic, so it cannot be "
                                     "among the cflags; measure it with a `build`");
    }
    if (flag.starts_with('@') || flag.starts_with("--config")) {
      throw InputError(quote(flag) + " is a file of flags, which could be neither checked nor "
                                     "recorded; give the flags themselves");
    }
    if (flag.starts_with("-M")) {
      throw InputError(quote(flag) + " would hide the list of included files; leave it out");
    }
  }
}

std::optional<std::size_t> fast_math_line(std::string_view text) {
  constexpr std::string_view word = "optimize";
  for (std::size_t at = text.find(word); at != nowhere; at = text.find(word, at + 1)) {
    const std::size_t start = text.rfind('\n', at) + 1;
    const std::size_t next = text.find_first_not_of("_ \t\r\n(\\", at + word.size());
    if (next == nowhere || text[next] != '"' ||
        text.substr(start, at - start).find("//") != nowhere) {
      continue;
    }
    if (has_unsafe_option(text.substr(next, text.find_first_of(")\n", next) - next))) {
      return std::ranges::count(text.substr(0, at), '\n') + 1;
    }
  }
  return std::nullopt;
}

} // namespace ulpgauge::source
