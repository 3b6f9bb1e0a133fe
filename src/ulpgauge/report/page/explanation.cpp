#include "ulpgauge/report/explanation.hpp"

#include "ulpgauge/report/page/sections.hpp"

namespace ulpgauge::report {
namespace {

constexpr std::size_t most_rows = 5;

View table_view(const OperationTable& table) {
  std::string place;
  const auto row_view = [&](const OperationRow& row) -> View {
    const bool is_new_line = std::exchange(place, row.place) != row.place;
    return View()
        .text("amount", row.amount)
        .text("operation", row.operation)
        .text("expression", row.expression)
        .text("place", is_new_line ? row.place : "")
        .text("line", is_new_line ? row.source : "");
  };
  return View().text("heading", table.heading).list("operations", views_of(table.rows, row_view));
}

} // namespace

View explanation_view(const ClaimResult& claim, const std::string& name, PlotFiles& plots) {
  const Explanation& explanation = claim.explanation.value();
  std::vector<View> profile;
  if (!explanation.profile.empty()) {
    profile.push_back(plots.add(name + "--profile", profile_plot(claim)));
  }
  const bool is_futile = explanation.widening && explanation.widening->count == 0;
  return View()
      .text("values", values_of(explanation))
      .text("blame", blame_of(explanation))
      .text("reasons", grounds_of(explanation))
      .text("futile", is_futile ? widening_of(explanation) : "")
      .list("profile", profile)
      .list("tables", views_of(tables_of(explanation, most_rows), table_view));
}

} // namespace ulpgauge::report
