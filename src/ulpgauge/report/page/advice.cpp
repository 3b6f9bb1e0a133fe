// Which tolerance, and why? docs/report.md gives the rule by which one is chosen.
#include <algorithm>
#include <tuple>

#include <fmt/core.h>

#include "ulpgauge/report/escape.hpp"
#include "ulpgauge/report/figures.hpp"
#include "ulpgauge/report/page/sections.hpp"
#include "ulpgauge/report/tolerance.hpp"
#include "ulpgauge/report/wording.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::report {
namespace {

/// The cases of one claim that share a kernel and a format.
struct Candidate {
  const Chapter* chapter = nullptr;
  const Topic* topic = nullptr;
  Cases cases;
};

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

bool stands(const Candidate& candidate) {
  return std::all_of(candidate.cases.begin(), candidate.cases.end(), [](const ClaimResult* claim) {
    return claim->verdict != Verdict::refuted && claim->verdict != Verdict::undecided &&
           tolerance_for(*claim).has_value();
  });
}

auto merit(const Candidate& candidate) {
  const ClaimResult& claim = worst_case(candidate.cases);
  const std::optional<double> bound = common_bound(candidate.cases);
  const double tightness = bound > 0.0 && claim.worst ? claim.worst->error.lo / *bound : 0;
  return std::tuple(stands(candidate), claim.error.empty(), claim.ulps.has_value(),
                    candidate.chapter->anchor == slug(claim.kernel), claim.unit == "ulps",
                    bound.has_value(), tightness, claim.search_evaluations > 0);
}

/// One claim that speaks for all the cases: their worst witness, and a bound only if all have one.
ClaimResult envelope(const Cases& cases) {
  ClaimResult claim = worst_case(cases);
  claim.proved_ulps = common_bound(cases);
  claim.samples = claim.excluded = claim.search_evaluations = 0;
  for (const ClaimResult* each : cases) {
    claim.samples += each->samples;
    claim.excluded += each->excluded;
    claim.search_evaluations += each->search_evaluations;
    claim.proved_by = claim.proved_ulps == each->proved_ulps ? each->proved_by : claim.proved_by;
  }
  return claim;
}

std::string domain_of(const Candidate& candidate) {
  const std::vector<std::string> lines =
      lines_under("[inputs]", candidate.chapter->results().experiment.text);
  const std::string text = join(lines, "; ");
  return text.size() > 240 ? "" : text;
}

/// What another claim on the same kernel adds to the chosen one, if anything.
std::string side_note(const Candidate& other, const ClaimResult& chosen) {
  const ClaimResult& claim = worst_case(other.cases);
  if (!claim.worst || claim.error != chosen.error || claim.unit != chosen.unit) {
    return "";
  }
  const double reached = claim.worst->error.lo;
  const double constant = chosen.proved_ulps.value_or(chosen.worst ? chosen.worst->error.hi : 0);
  const std::optional<double> bound = common_bound(other.cases);
  if (bound && !chosen.proved_ulps && stands(other)) {
    return "Another claim has a proof, on its own inputs, of " +
           allowance(claim, rounded_up(*bound, claim.ulps));
  }
  if (claim.base == chosen.base ? reached <= constant : claim.verdict != Verdict::refuted) {
    return "";
  }
  return (claim.base == chosen.base ? "On other inputs " : "On another base ") + reach_of(claim);
}

std::vector<View> side_notes(const std::vector<Candidate>& candidates, const ClaimResult& chosen) {
  std::vector<View> views;
  for (const Candidate& other : candidates) {
    if (const std::string words = side_note(other, chosen); !words.empty()) {
      views.push_back(View()
                          .markup("anchor", other.topic->anchor)
                          .text("name", other.chapter->results().title)
                          .text("words", words));
    }
  }
  return views;
}

View advice_on(const std::vector<Candidate>& candidates) {
  const Candidate& best =
      *std::max_element(candidates.begin(), candidates.end(),
                        [](const auto& a, const auto& b) { return merit(a) < merit(b); });
  const ClaimResult claim = envelope(best.cases);
  const std::optional<PasteTolerance> tolerance =
      stands(best) ? tolerance_for(claim) : std::nullopt;
  const bool proved = tolerance && tolerance->proved;
  const char* const standing = proved ? "proved" : "worst seen";
  return View()
      .text("format", claim.format)
      .markup("anchor", best.topic->anchor)
      .text("name", best.chapter->results().title)
      .text("held", stands(best) && claim.verdict == Verdict::held && claim.ulps
                        ? exactly(*claim.ulps) + " held"
                        : "")
      .text("formula", tolerance ? tolerance->formula : "")
      .text("standing", tolerance ? standing : "none")
      .markup("tone", proved ? "proved" : "measured")
      .text("reason",
            tolerance ? tolerance->reason : "No claim on this kernel stood in every case.")
      .code("error", claim.error)
      .text("outputs", join(claim.outputs, ", "))
      .code("domain", domain_of(best))
      .text("spread", best.cases.size() > 1 ? "over " + counted(best.cases.size(), "case") : "")
      .list("notes", tolerance ? side_notes(candidates, claim) : std::vector<View>());
}

/// The hardware formats first, and then the others by precision.
using FormatKey = std::tuple<bool, std::size_t, std::string>;
using ByFormat = std::map<FormatKey, std::vector<Candidate>>;

std::map<std::string, ByFormat> candidates_in(const std::vector<Chapter>& chapters) {
  std::map<std::string, ByFormat> kernels;
  for (const Chapter& chapter : chapters) {
    for (const Topic& topic :
         has_fault(chapter.results()) ? std::span<const Topic>() : chapter.topics) {
      for (const Cases& cases : by_subject(topic.cases)) {
        const std::string& format = cases.front()->format;
        kernels[cases.front()->kernel][{!format.starts_with("binary"), format.size(), format}]
            .push_back({&chapter, &topic, cases});
      }
    }
  }
  return kernels;
}

} // namespace

std::vector<View> advice_views(const std::vector<Chapter>& chapters) {
  std::vector<View> views;
  for (const auto& [kernel, formats] : candidates_in(chapters)) {
    std::vector<View> rows;
    std::vector<View> headlines;
    for (const auto& [key, candidates] : formats) {
      rows.push_back(advice_on(candidates));
      if (!std::get<0>(key) || headlines.empty()) {
        headlines.push_back(rows.back());
      }
    }
    views.push_back(
        View().text("kernel", kernel).list("formats", rows).list("headlines", headlines));
  }
  return views;
}

} // namespace ulpgauge::report
