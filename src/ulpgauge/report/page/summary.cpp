#include <algorithm>
#include <array>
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

/// The lists of the Findings section, in the order of Heading. The first two are never cut short.
class Highlights {
public:
  enum Heading : std::uint8_t { unexpected, statements, refutations, audits, counts };

  void add(Heading heading, View view) { items_[heading].push_back(std::move(view)); }

  std::vector<View> take() {
    constexpr std::array headings{"Not as expected", "Statements that are false",
                                  "Claims that are refuted", "Tolerances that let a fault through",
                                  "Events that were counted"};
    std::vector<View> views;
    for (auto& [heading, items] : items_) {
      const std::size_t shown =
          heading <= statements ? items.size() : std::min(items.size(), most_items);
      const std::vector<View> rest(items.begin() + static_cast<std::ptrdiff_t>(shown), items.end());
      items.resize(shown);
      views.push_back(View()
                          .text("heading", headings.at(heading))
                          .list("items", items)
                          .list("rest", rest)
                          .text("more", grouped(rest.size()) + " more"));
    }
    return views;
  }

private:
  std::map<Heading, std::vector<View>> items_;
};

void highlight_audit(Highlights& highlights, const Topic& topic, const std::string& name) {
  for (const ClaimResult* claim : topic.cases) {
    if (!claim->audit) {
      continue;
    }
    const std::vector<Audit::Fault>& faults = claim->audit->faults;
    const auto missed =
        std::count_if(faults.begin(), faults.end(), [](const auto& f) { return !f.caught; });
    if (missed > 0) {
      highlights.add(
          Highlights::audits,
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
    highlights.add(Highlights::unexpected,
                   item(topic.anchor, name, complaint_of(leading) + " " + grounds_of(leading)));
  } else if (leading.verdict == Verdict::refuted) {
    highlights.add(Highlights::refutations,
                   item(topic.anchor, name,
                        fmt::format("In {}, {}. {}", leading.format, evidence_in_brief(topic.cases),
                                    leading.note)));
  }
  highlight_audit(highlights, topic, name);
}

void highlight_chapter(Highlights& highlights, const Chapter& chapter) {
  for (const Statement& statement : chapter.results().statements) {
    if (statement.verdict == Verdict::refuted) {
      highlights.add(Highlights::statements,
                     item(chapter.anchor, "“" + statement.name + "”", statement.note));
    }
  }
  for (const Topic& topic : chapter.topics) {
    highlight_claim(highlights, topic, chapter.results().title);
  }
  for (const FindingCases& cases : findings_by_name(chapter.results())) {
    if (std::any_of(cases.begin(), cases.end(), [](const Finding* f) { return f->count > 0; })) {
      highlights.add(
          Highlights::counts,
          item(chapter.anchor, fmt::format("{} ({})", chapter.results().title, cases.front()->name),
               fmt::format("Seen in {}. {}", finding_count(cases), cases.front()->note)));
    }
  }
}

} // namespace

void show_summary(View& page, const std::vector<Chapter>& chapters) {
  Highlights highlights;
  Cases all;
  std::size_t claims = 0;
  for (const Chapter& chapter : chapters) {
    highlight_chapter(highlights, chapter);
    claims += chapter.topics.size();
    for (const ClaimResult& claim : chapter.results().claims) {
      all.push_back(&claim);
    }
  }
  const auto unexpected =
      static_cast<std::uint64_t>(std::count_if(all.begin(), all.end(), [](const auto* claim) {
        return outcome_of(*claim) != Outcome::as_expected;
      }));
  page.text("overview",
            fmt::format("{} examined {} in {}{}. {}", counted(chapters.size(), "experiment"),
                        counted(claims, "claim"), counted(all.size(), "case"),
                        all.empty() ? "" : ": " + verdict_counts(all),
                        unexpected == 0
                            ? "Every verdict is the expected one."
                            : counted(unexpected, "case") + " did not turn out as expected."))
      .list("highlights", highlights.take());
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
                         .text("verdict", verdict)
                         .markup("tone", verdict)
                         .list("evidence", evidence_for(statement, chapter)));
    }
  }
  std::vector<View> views;
  views.reserve(sorted.size());
  for (auto& [key, view] : sorted) {
    views.push_back(std::move(view));
  }
  return views;
}

} // namespace ulpgauge::report
