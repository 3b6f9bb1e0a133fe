#include "ulpgauge/run/checkpoint.hpp"

#include <array>

#include <fmt/core.h>

#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/sha256.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge {
namespace {

constexpr std::string_view first_line = "ulpgauge checkpoint 1";

/// A line of a checkpoint that identifies its experiment, and what to say if it does not match.
struct HeaderLine {
  std::string text;
  std::string_view mismatch;
};

std::string on_one_line(const Fields& fields) {
  std::string line;
  for (const auto& [name, value] : fields) {
    line += fmt::format(" {}={}", printable(name), value);
  }
  return line;
}

std::array<HeaderLine, 3> header_of(const Provenance& experiment) {
  return {{{"experiment " + sha256(experiment.text), "the experiment file has changed"},
           {"overrides" + on_one_line(experiment.overrides), "--samples or --seed has changed"},
           {"inputs" + on_one_line(experiment.input_files), "an input file has changed"}}};
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  return line;
}

} // namespace

std::string write_checkpoint(const Provenance& experiment, const Journal& journal) {
  std::string body;
  for (const HeaderLine& header : header_of(experiment)) {
    body += header.text + '\n';
  }
  body += encode(journal) + '\n';
  return fmt::format("{}\n{}\n{}", first_line, sha256(body), body);
}

Journal read_checkpoint(const Provenance& experiment, std::string_view text) {
  if (take_line(text) != first_line) {
    throw InputError("this is not a checkpoint, or is one from a later release");
  }
  const std::string_view digest = take_line(text);
  if (digest != sha256(text)) {
    throw InputError("the checkpoint is damaged; run without --resume to start again");
  }
  for (const HeaderLine& header : header_of(experiment)) {
    if (const std::string_view line = take_line(text); line != header.text) {
      throw InputError(fmt::format("{} since this checkpoint, which has {}; undo the change, or "
                                   "run without --resume to start again",
                                   header.mismatch, quote(line)));
    }
  }
  return decode_journal(text);
}

} // namespace ulpgauge
