#include "ulpgauge/report/page/candidates.hpp"

#include <algorithm>
#include <tuple>

#include "ulpgauge/model/kernel.hpp"
#include "ulpgauge/report/wording.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::report {
namespace {

/// Fewer are examples, such as the rows of a unit test, and not evidence for a tolerance.
constexpr std::uint64_t fewest_inputs = 20;

/// The lines of an experiment's text under a table's heading, or above all headings for "".
std::vector<std::string> lines_under(const std::string& heading, std::string_view text) {
  std::vector<std::string> lines;
  bool is_inside = heading.empty();
  while (!text.empty()) {
    const std::string_view whole = text.substr(0, text.find('\n'));
    const std::string line = one_line(whole.substr(0, whole.find('#')));
    text.remove_prefix(std::min(whole.size() + 1, text.size()));
    if (whole.starts_with('[')) {
      is_inside = line == heading;
    } else if (is_inside && !line.empty()) {
      lines.push_back(line);
    }
  }
  return lines;
}

/// A subject with an injected fault says nothing about the kernel's own tolerance.
bool has_fault(const Results& results) {
  for (const char* const heading : {"", "[vary]"}) {
    for (std::string line : lines_under(heading, results.experiment.text)) {
      std::erase_if(line,
                    [](char letter) { return letter == ' ' || letter == '"' || letter == '\''; });
      if (line.starts_with("fault=") || line.starts_with("fault.")) {
        return true;
      }
    }
  }
  return !lines_under("[fault]", results.experiment.text).empty();
}

bool is_faulty(const Kernel* kernel) {
  return kernel != nullptr && kernel->summary.find(" with a fault") != std::string::npos;
}

auto format_order(const Candidate& candidate) {
  const std::string& format = candidate.cases.front()->format;
  return std::tuple(!format.starts_with("binary"), format.size(), format);
}

} // namespace

bool Candidate::stands() const {
  const ClaimResult all = envelope(cases);
  return all.samples - all.excluded + all.search_evaluations >= fewest_inputs &&
         (all.ulps || all.proved_ulps) &&
         std::none_of(cases.begin(), cases.end(), [](const ClaimResult* claim) {
           return claim->verdict == Verdict::refuted || claim->verdict == Verdict::undecided;
         });
}

std::string Candidate::domain() const {
  const std::string text = join(lines_under("[inputs]", chapter->results().experiment.text), "; ");
  return text.size() > 240 ? "" : text;
}

std::map<std::string, std::vector<Candidate>> candidates_in(const std::vector<Chapter>& chapters) {
  std::map<std::string, std::vector<Candidate>> kernels;
  for (const Chapter& chapter : chapters) {
    for (const Topic& topic :
         has_fault(chapter.results()) ? std::span<const Topic>() : chapter.topics) {
      for (const Cases& cases : by_subject(topic.cases)) {
        if (!is_faulty(topic.kernel_of(*cases.front()))) {
          kernels[cases.front()->kernel].push_back({&chapter, &topic, cases});
        }
      }
    }
  }
  for (auto& [kernel, candidates] : kernels) {
    std::stable_sort(candidates.begin(), candidates.end(), [](const auto& a, const auto& b) {
      return format_order(a) < format_order(b);
    });
  }
  return kernels;
}

bool measures_outputs(const ClaimResult& claim) {
  return claim.error.empty() || claim.error == "computed - out";
}

bool same_error(const ClaimResult& a, const ClaimResult& b) {
  return (a.error == b.error || (measures_outputs(a) && measures_outputs(b))) &&
         std::tie(a.outputs, a.unit) == std::tie(b.outputs, b.unit);
}

} // namespace ulpgauge::report
