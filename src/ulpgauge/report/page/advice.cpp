// Which tolerance, and why? docs/report.md gives the rule by which one is chosen.
#include <algorithm>
#include <tuple>

#include <fmt/core.h>

#include "ulpgauge/model/kernel.hpp"
#include "ulpgauge/report/escape.hpp"
#include "ulpgauge/report/numbers.hpp"
#include "ulpgauge/report/page/candidates.hpp"
#include "ulpgauge/report/page/sections.hpp"
#include "ulpgauge/report/tolerance.hpp"
#include "ulpgauge/report/wording.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::report {
namespace {

using Candidates = std::vector<const Candidate*>;

constexpr std::string_view naive_suffix = "_naive";

double reach(const Candidate& candidate) {
  return candidate.worst().worst ? candidate.worst().worst->error.lo : 0;
}

const Candidate& farthest(const Candidates& candidates) {
  return **std::max_element(candidates.begin(), candidates.end(),
                            [](const auto* a, const auto* b) { return reach(*a) < reach(*b); });
}

auto merit(const Candidate& candidate, const Candidates& rivals) {
  const ClaimResult& claim = candidate.worst();
  const bool never_fails = std::none_of(rivals.begin(), rivals.end(), [&](const Candidate* rival) {
    return rival->worst().base == claim.base && rival->worst().verdict == Verdict::refuted;
  });
  const std::optional<double> bound = telling_bound(candidate.cases);
  return std::tuple(candidate.stands(), measures_outputs(claim), claim.outputs.empty(),
                    candidate.chapter->anchor == slug(claim.kernel), claim.unit == "ulps",
                    bound.has_value(), never_fails, bound > 0.0 ? reach(candidate) / *bound : 0,
                    claim.search_evaluations > 0);
}

/// The best claim of each format, with the formats that share one put together.
std::vector<Candidate> answers_among(const std::vector<Candidate>& candidates) {
  std::vector<Candidate> answers;
  for (const Candidates& rivals :
       group_by(candidates, [](const Candidate& c) { return c.worst().format; })) {
    const Candidate& best = **std::max_element(rivals.begin(), rivals.end(), [&](auto* a, auto* b) {
      return merit(*a, rivals) < merit(*b, rivals);
    });
    if (!best.stands()) {
      continue;
    }
    const auto same = std::find_if(answers.begin(), answers.end(), [&](const Candidate& answer) {
      return answer.topic == best.topic &&
             telling_bound(answer.cases).has_value() == telling_bound(best.cases).has_value();
    });
    if (same == answers.end()) {
      answers.push_back(best);
    } else {
      same->cases.insert(same->cases.end(), best.cases.begin(), best.cases.end());
    }
  }
  return answers;
}

std::vector<std::string> formats_of(const Cases& cases) {
  std::vector<std::string> formats;
  for (const Cases& subject : by_subject(cases)) {
    formats.push_back(subject.front()->format);
  }
  return formats;
}

View note(const Candidate& source, const std::string& words) {
  return View()
      .markup("anchor", source.topic->anchor)
      .text("name", source.chapter->results().title)
      .text("words", words);
}

/// What all the experiments have to say on an answer.
class Context {
public:
  Context(const Candidate& answer, const std::vector<Candidate>& candidates)
      : chosen_(envelope(answer.cases)), within_{&answer} {
    const std::vector<std::string> formats = formats_of(answer.cases);
    for (const Candidate& other : candidates) {
      const ClaimResult& claim = other.worst();
      if (claim.worst && same_error(claim, chosen_) &&
          std::count(formats.begin(), formats.end(), claim.format) > 0) {
        sort_in(other);
      }
    }
  }

  /// The best witness on the answer's base that does not exceed the answer.
  [[nodiscard]] std::string worst_seen() const { return rounded_down(reach(farthest(within_))); }

  [[nodiscard]] std::vector<View> notes() const {
    std::vector<View> views{
        note(farthest(within_),
             fmt::format("The worst seen on this base{} is {}",
                         beyond_.empty() ? "" : ", but for the inputs below,", worst_seen()))};
    for (const auto& [anchor, group] : beyond_) {
      views.push_back(
          note(farthest(group), "On other inputs " + reach_of(farthest(group).worst())));
    }
    for (const Candidate* proof : proofs_) {
      const ClaimResult claim = envelope(proof->cases);
      views.push_back(
          note(*proof, fmt::format("In {}, on its own inputs, another claim proves {}",
                                   claim.format, tolerance_for(claim, nullptr)->formula)));
    }
    for (const auto& [base, group] : refuted_bases_) {
      views.push_back(
          note(farthest(group), "Another base fails: " + reach_of(farthest(group).worst())));
    }
    return views;
  }

private:
  void sort_in(const Candidate& other) {
    const ClaimResult& claim = other.worst();
    if (claim.base != chosen_.base) {
      if (claim.verdict == Verdict::refuted) {
        refuted_bases_[claim.base].push_back(&other);
      }
    } else if (reach(other) <= (chosen_.proved_ulps ? chosen_.proved_ulps : chosen_.ulps)) {
      if (claim.abs == chosen_.abs && claim.rel == chosen_.rel) {
        within_.push_back(&other);
      }
    } else {
      beyond_[other.topic->anchor].push_back(&other);
    }
    if (!chosen_.proved_ulps && other.stands() && telling_bound(other.cases)) {
      proofs_.push_back(&other);
    }
  }

  ClaimResult chosen_;
  Candidates within_;
  Candidates proofs_;
  std::map<std::string, Candidates> beyond_;
  std::map<std::string, Candidates> refuted_bases_;
};

/// For each of `formats` that the hardware has.
std::vector<View> code_views(ClaimResult claim, const Signature* kernel,
                             const std::vector<std::string>& formats) {
  std::vector<View> views;
  for (const std::string& format : formats) {
    claim.format = format;
    if (const auto tolerance = tolerance_for(claim, kernel);
        tolerance && format.starts_with("binary")) {
      views.push_back(tolerance_view(*tolerance).text("format", format));
    }
  }
  return views;
}

View answer_view(const Candidate& answer, const std::vector<Candidate>& candidates) {
  const ClaimResult claim = envelope(answer.cases);
  const std::vector<std::string> formats = formats_of(answer.cases);
  const Context context(answer, candidates);
  const bool proved = claim.proved_ulps.has_value();
  return note(answer, proved ? fmt::format("Proved by {}.", prover_of(claim))
                             : fmt::format("Not proved: it held in {}.", effort_of(claim)))
      .text("format", join(formats, ", "))
      .text("formula", allowance(claim, proved ? rounded_up(*claim.proved_ulps, claim.ulps)
                                               : exactly(*claim.ulps)))
      .markup("tone", proved ? "proved" : "held")
      .text("seen", context.worst_seen())
      .code("error", measures_outputs(claim) ? "" : claim.error)
      .text("outputs", join(claim.outputs, ", "))
      .code("domain", answer.domain())
      .list("notes", context.notes())
      .list("code", code_views(claim, answer.topic->kernel_of(claim), formats));
}

/// What to do about a kernel on which no claim stands.
View lack_view(const std::vector<Candidate>& candidates) {
  const Candidate& first = candidates.front();
  const ClaimResult& claim = first.worst();
  const Kernel* const kernel = first.topic->kernel_of(claim);
  if (kernel != nullptr && claim.kernel.ends_with(naive_suffix) &&
      claim.verdict == Verdict::refuted && claim.worst) {
    const std::string twin = claim.kernel.substr(0, claim.kernel.size() - naive_suffix.size());
    return note(first, "With this textbook formula " + reach_of(claim) + ".")
        .text("instead", "Use " + twin + ", its stable twin.");
  }
  const std::string words = "No limit held in every case of a claim that tried enough inputs.";
  if (kernel == nullptr) {
    return note(first, words).text("instead", "These results support no tolerance.");
  }
  return note(first, words)
      .text("instead", fmt::format("Untested here. The default of check is {} ulps of {}.",
                                   exactly(kernel->default_ulps), kernel->default_base));
}

} // namespace

std::vector<View> advice_views(const std::vector<Chapter>& chapters) {
  std::vector<View> views;
  for (const auto& [kernel, candidates] : candidates_in(chapters)) {
    std::vector<View> answers;
    std::vector<View> headlines;
    for (const Candidate& answer : answers_among(candidates)) {
      answers.push_back(answer_view(answer, candidates));
      if (headlines.empty() || answer.cases.front()->format.starts_with("binary")) {
        headlines.push_back(answers.back());
      }
    }
    views.push_back(View()
                        .text("kernel", kernel)
                        .list("lack", answers.empty() ? std::vector{lack_view(candidates)}
                                                      : std::vector<View>())
                        .list("answers", answers)
                        .list("headlines", headlines));
  }
  return views;
}

} // namespace ulpgauge::report
