#include "ulpgauge/run/checkpoint.hpp"

#include <algorithm>
#include <bit>
#include <charconv>

#include <fmt/core.h>

#include "ulpgauge/study/experiment.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/sha256.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge {
namespace {

constexpr std::string_view first_line = "ulpgauge checkpoint 3";
constexpr std::string_view first_line_of_format_2 = "ulpgauge checkpoint 2";
/// Format 1 has the layout of format 2. See `is_outdated` for the difference.
constexpr std::string_view first_line_of_format_1 = "ulpgauge checkpoint 1";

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

std::vector<HeaderLine> header_of(const Provenance& experiment) {
  std::vector<HeaderLine> lines{
      {"experiment " + sha256(experiment.text), "the experiment file has changed"},
      {"overrides" + on_one_line(experiment.overrides), "--samples or --seed has changed"},
      {"inputs" + on_one_line(experiment.input_files), "an input file has changed"}};
  if (!experiment.compiled.empty()) {
    lines.push_back({"compiled " + sha256(on_one_line(experiment.compiled)),
                     "a compiler, or what it makes of the source, has changed"});
  }
  return lines;
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  return line;
}

template <class Integer = std::uint64_t> Integer take_number(std::string_view& text) {
  Integer value = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, failure] = std::from_chars(text.data(), end, value);
  if (failure != std::errc() || stop == end || *stop != ' ') {
    throw InputError("the journal is malformed");
  }
  text = {stop + 1, end};
  return value;
}

/// A number of items, each of which takes some of the text that is left.
std::size_t take_size(std::string_view& text) {
  const auto size = take_number<std::size_t>(text);
  if (size > text.size()) {
    throw InputError("the journal is cut short");
  }
  return size;
}

CriterionTally take_tally(std::string_view& text) {
  CriterionTally tally{take_number(text), take_number(text), take_number(text), take_number(text)};
  for (std::size_t left = take_size(text); left > 0; --left) {
    const auto bin = take_number<Bin>(text);
    tally.histogram[bin] = take_number(text);
  }
  if (take_size(text) != 0) {
    tally.worst = {take_number<Rank>(text), take_number(text), {}};
    std::generate_n(std::back_inserter(tally.worst->point), take_size(text),
                    [&] { return std::bit_cast<double>(take_number(text)); });
  }
  return tally;
}

} // namespace

std::string encode(const Journal& journal) {
  std::string text;
  const auto put = [&](auto... numbers) { ((text += std::to_string(numbers) + ' '), ...); };
  put(journal.size());
  for (const StageRecord& stage : journal) {
    put(stage.is_old ? 1 : 0, stage.jobs, stage.samples, stage.jobs_done, stage.tally.size());
    for (const CriterionTally& tally : stage.tally) {
      put(tally.counted, tally.excluded, tally.unresolved, tally.exceeded, tally.histogram.size());
      for (const auto& [bin, count] : tally.histogram) {
        put(bin, count);
      }
      put(tally.worst ? 1 : 0);
      if (tally.worst) {
        put(tally.worst->rank, tally.worst->number, tally.worst->point.size());
        for (const double coordinate : tally.worst->point) {
          put(std::bit_cast<std::uint64_t>(coordinate));
        }
      }
    }
  }
  return text;
}

Journal decode_journal(std::string_view text, bool is_old) {
  Journal journal(take_size(text));
  for (StageRecord& stage : journal) {
    const bool was_old = is_old || take_number(text) != 0;
    stage = {take_number(text), take_number(text), take_number(text), {}, was_old};
    std::generate_n(std::back_inserter(stage.tally), take_size(text),
                    [&] { return take_tally(text); });
  }
  return journal;
}

std::string write_checkpoint(const Provenance& experiment, const Journal& journal) {
  std::string body;
  for (const HeaderLine& header : header_of(experiment)) {
    body += header.text + '\n';
  }
  body += encode(journal) + '\n';
  return fmt::format("{}\n{}\n{}", first_line, sha256(body), body);
}

bool is_outdated(const Experiment& experiment, std::string_view text) {
  const auto is_core_file = [](const auto& file) {
    return lower_case(file.first).ends_with(".fpcore");
  };
  // A fixed format is an annotation, and a select that repeats its condition is `and` or `or`.
  const auto was_misread = [](const Instruction& step) {
    const auto [a, b, c] = step.operands;
    return is_fixed(step.rounding) || step.op == Op::min || step.op == Op::max ||
           (step.op == Op::select && (a == b || a == c));
  };
  const auto has_changed = [&](const Trial& trial) {
    const Kernel& kernel = trial.problem.kernel;
    return kernel.is_on_tapes() &&
           (kernel.precondition || std::ranges::any_of(kernel.subject.tape().code, was_misread) ||
            without_rounding(kernel.subject.tape()) != kernel.reference.tape());
  };
  return take_line(text) == first_line_of_format_1 &&
         std::ranges::any_of(experiment.provenance.input_files, is_core_file) &&
         std::ranges::any_of(experiment.trials, has_changed);
}

Journal read_checkpoint(const Provenance& experiment, std::string_view text) {
  const std::string_view format = take_line(text);
  const bool is_old = format == first_line_of_format_1 || format == first_line_of_format_2;
  if (format != first_line && !is_old) {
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
  return decode_journal(text, is_old);
}

} // namespace ulpgauge
