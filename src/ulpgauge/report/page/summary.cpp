// The top of the report: what was found, and how closely each proved bound is met by an input.
#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include <fmt/core.h>

#include "ulpgauge/report/numbers.hpp"
#include "ulpgauge/report/page/sections.hpp"
#include "ulpgauge/report/wording.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::report {
namespace {

constexpr std::size_t most_items = 6;

View item(const std::string& anchor, const std::string& name, const std::string& words) {
  return View().markup("anchor", anchor).text("name", name).text("words", words);
}

/// The evidence on a claim, in one clause.
std::string evidence_in_brief(const Cases& cases) {
  const ClaimResult& claim = leading_case(cases);
  if (!claim.worst) {
    return "no sample counted";
  }

  const std::optional<double> bound = telling_bound(cases);
  return fmt::format("{}{}{}", reach_of(claim),
                     claim.ulps ? "; the limit is " + exactly(*claim.ulps) : "",
                     bound ? "; at most " + rounded_up(*bound, claim.ulps) + " is proved" : "");
}

std::vector<View> evidence_for(const Statement& statement, const Chapter& chapter) {
  const auto is_cited = [&](const std::string& name) {
    return std::count(statement.evidence.begin(), statement.evidence.end(), name) > 0;
  };
  std::vector<View> views;
  for (const Topic& topic : chapter.topics) {
    if (const std::string& name = topic.cases.front()->name; is_cited(name)) {
      views.push_back(item(topic.anchor, name,
                           verdict_counts(topic.cases) + ": " + evidence_in_brief(topic.cases)));
    }
  }
  for (const FindingCases& cases : findings_by_name(chapter.results())) {
    if (is_cited(cases.front()->name)) {
      views.push_back(item(chapter.anchor, cases.front()->name, "seen in " + finding_count(cases)));
    }
  }
  return views;
}

/// The lists of the Findings section, in order. The first two are never cut short.
enum class Heading : std::uint8_t { unexpected, statements, refutations, audits, counts };
constexpr std::array headings{"Not as expected", "Statements that are false",
                              "Claims that are refuted", "Tolerances that let a fault through",
                              "Events that were counted"};
using Highlights = std::map<Heading, std::vector<View>>;

View highlight_view(const Highlights::value_type& list) {
  const auto& [heading, items] = list;
  const auto shown =
      heading <= Heading::statements ? items.size() : std::min(items.size(), most_items);
  const auto rest = items.begin() + static_cast<std::ptrdiff_t>(shown);
  return View()
      .text("heading", headings.at(static_cast<std::size_t>(heading)))
      .list("items", {items.begin(), rest})
      .list("rest", {rest, items.end()})
      .text("more", grouped(items.size() - shown) + " more");
}

void highlight_audit(Highlights& highlights, const Topic& topic, const std::string& name) {
  for (const ClaimResult* claim : topic.cases) {
    if (!claim->audit) {
      continue;
    }
    const std::vector<Audit::Fault>& faults = claim->audit->faults;
    if (const auto missed = std::ranges::count(faults, false, &Audit::Fault::caught); missed > 0) {
      highlights[Heading::audits].push_back(
          item(topic.anchor, name,
               fmt::format("It is at least {} times the worst error seen, and missed {} of {}.",
                           rounded_down(claim->audit->slack.lo), missed,
                           counted(faults.size(), "injected fault"))));
      return;
    }
  }
}

void highlight_claim(Highlights& highlights, const Topic& topic, const std::string& title) {
  const ClaimResult& leading = leading_case(topic.cases);
  const std::string name = fmt::format("{} ({})", title, leading.name);
  if (outcome_of(leading) != Outcome::as_expected) {
    highlights[Heading::unexpected].push_back(
        item(topic.anchor, name, complaint_of(leading) + " " + grounds_of(leading)));
  } else if (leading.verdict == Verdict::refuted) {
    highlights[Heading::refutations].push_back(
        item(topic.anchor, name,
             fmt::format("In {}, {}. {}", leading.format, evidence_in_brief(topic.cases),
                         leading.note)));
  }
  highlight_audit(highlights, topic, name);
}

void highlight_chapter(Highlights& highlights, const Chapter& chapter) {
  for (const Statement& statement : chapter.results().statements) {
    if (statement.verdict == Verdict::refuted) {
      highlights[Heading::statements].push_back(
          item(chapter.anchor, "“" + statement.name + "”", statement.note));
    }
  }
  for (const Topic& topic : chapter.topics) {
    highlight_claim(highlights, topic, chapter.results().title);
  }
  for (const FindingCases& cases : findings_by_name(chapter.results())) {
    if (std::ranges::any_of(cases, [](const Finding* f) { return f->count > 0; })) {
      highlights[Heading::counts].push_back(
          item(chapter.anchor, fmt::format("{} ({})", chapter.results().title, cases.front()->name),
               fmt::format("Seen in {}. {}", finding_count(cases), cases.front()->note)));
    }
  }
}

/// A bracket within this ratio is printed with the digits that show so.
constexpr double very_tight = 1.001;

/// The proved bound divided by the witness, rounded up; infinite if either is lacking. Both come
/// from one claim, since a witness from other inputs does not show how tight a bound is.
double ratio_of(const Candidate& candidate) {
  const ClaimResult& claim = candidate.worst();
  const std::optional<double> bound = telling_bound(candidate.cases);
  if (!bound || !claim.worst || !(claim.worst->error.lo > 0) || !candidate.stands()) {
    return HUGE_VAL;
  }
  return std::nextafter(*bound / claim.worst->error.lo, HUGE_VAL);
}

View bracket_view(const Candidate& candidate) {
  const ClaimResult claim = combined_claim(candidate.cases);
  View view;
  return view.markup("anchor", candidate.topic->anchor)
      .text("kernel", claim.kernel)
      .text("format", claim.format)
      .text("measure", measure_of(claim))
      .code("error", measures_outputs(claim) ? "" : claim.error)
      .text("outputs", join(claim.outputs, ", "))
      .text("bound", rounded_up(*claim.proved_ulps, claim.ulps))
      .text("witness", rounded_down(claim.worst->error.lo, *claim.proved_ulps / very_tight))
      .text("ratio", rounded_up(ratio_of(candidate), very_tight))
      .text("prover", prover_of(claim));
}

/// For each kernel and base, the proved bound that is closest to its witness. The closest is first.
std::vector<View> bracket_views(const std::vector<Chapter>& chapters) {
  std::multimap<double, View> by_ratio;
  for (const auto& [kernel, candidates] : candidates_in(chapters)) {
    for (const auto& group : group_by(candidates, [](const Candidate& candidate) {
           return std::pair(measure_of(candidate.worst()), candidate.worst().outputs);
         })) {
      const Candidate& tightest =
          *std::ranges::min(group, {}, [](auto* c) { return ratio_of(*c); });
      if (ratio_of(tightest) < loose_ratio) {
        by_ratio.emplace(ratio_of(tightest), bracket_view(tightest));
      }
    }
  }
  return views_of(by_ratio, [](const auto& entry) { return entry.second; });
}

std::vector<View> statement_views(const std::vector<Chapter>& chapters) {
  // By the id's first letter and then its length, which puts M2 before M10.
  std::multimap<std::tuple<std::string, std::size_t, std::string>, View> sorted;
  for (const Chapter& chapter : chapters) {
    for (const Statement& statement : chapter.results().statements) {
      const std::string verdict(name_of(statement.verdict));
      sorted.emplace(std::tuple(statement.id.substr(0, 1), statement.id.size(), statement.id),
                     item(chapter.anchor, statement.name, statement.note)
                         .text("id", statement.id)
                         .text("verdict", verdict_of(statement))
                         .markup("tone", verdict)
                         .list("evidence", evidence_for(statement, chapter)));
    }
  }
  return views_of(sorted, [](const auto& entry) { return entry.second; });
}

} // namespace

void show_summary(View& page, const std::vector<Chapter>& chapters) {
  Highlights highlights;
  Cases all;
  std::size_t claims = 0;
  std::size_t unexpected = 0;
  for (const Chapter& chapter : chapters) {
    highlight_chapter(highlights, chapter);
    claims += chapter.topics.size();
    for (const ClaimResult& claim : chapter.results().claims) {
      all.push_back(&claim);
      unexpected += outcome_of(claim) == Outcome::as_expected ? 0U : 1U;
    }
  }
  page.text("overview",
            fmt::format("{} examined {} in {}{}. {}", counted(chapters.size(), "experiment"),
                        counted(claims, "claim"), counted(all.size(), "case"),
                        all.empty() ? "" : ": " + verdict_counts(all),
                        unexpected == 0
                            ? "Every verdict is the expected one."
                            : counted(unexpected, "case") + " did not turn out as expected."))
      .list("highlights", views_of(highlights, highlight_view))
      .list("brackets", bracket_views(chapters))
      .list("statements", statement_views(chapters));
}

} // namespace ulpgauge::report
