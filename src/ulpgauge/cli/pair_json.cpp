#include "ulpgauge/cli/pair_json.hpp"

#include "ulpgauge/io/results_schema.hpp"
#include "ulpgauge/report/tolerance.hpp"
#include "ulpgauge/support/map_vector.hpp"

namespace ulpgauge::cli {
namespace {

using json::Object;

template <class T> Object for_each_kernel(const std::array<T, 2>& values) {
  return Object()("a", values[0])("b", values[1]);
}

Object closer(const pair::Score& score) {
  return for_each_kernel(score.wins)("tied", score.samples - score.wins[0] - score.wins[1]);
}

Object region_json(const pair::Region& region) {
  Object object;
  object("from", region.range.lo)("to", region.range.hi)("closer", closer(region.score));
  return object("median", for_each_kernel(region.median))("worst", for_each_kernel(region.worst));
}

Object error_json(const pair::Result& result, std::size_t side) {
  Object object;
  describe(result.errors.at(side), object);
  const std::optional<DoubleInterval>& other = result.other_at_worst.at(side);
  return object("other_at_worst", other ? json::outward(*other).text() : json::Text());
}

Object gap_json(const pair::Gap& gap) {
  Object object;
  describe(gap.claim, object);
  return object("bound_if_equal",
                gap.bound_if_equal ? json::upper_bound(*gap.bound_if_equal) : json::Text());
}

json::Text tolerance_json(const pair::Result& result) {
  const Advice& advice = result.advice;
  const std::optional<PasteTolerance> tolerance = tolerance_for(advice, &result.kernel);
  if (!tolerance) {
    return {};
  }
  Object code;
  for (const paste::Snippet& snippet : tolerance->snippets) {
    code(snippet.language, snippet.comment + snippet.code + '\n' + snippet.assertion);
  }
  const bool is_held = advice.basis == Advice::Basis::held_limit;
  const Verdict verdict = advice.basis == Advice::Basis::proved_bound ? Verdict::proved
                          : is_held                                   ? Verdict::held
                                                                      : Verdict::measured;
  Object object;
  object("base", advice.claim.base);
  object("ulps", is_held ? json::text_of(*advice.constant) : json::upper_bound(*advice.constant));
  return object("verdict", verdict)("code", code).text();
}

} // namespace

std::string pair_json(const pair::Result& result) {
  const pair::HeadToHead& found = result.head_to_head;
  Object object;
  object("a", error_json(result, 0))("b", error_json(result, 1));
  object.text_or_null("meanings_differ", result.difference);
  object("closer", closer(found.score));
  object.text_or_null("regions_by", found.quantity);
  object("regions", map_vector(found.regions, region_json));
  object("gaps", map_vector(result.gaps, gap_json))("tolerance", tolerance_json(result));
  return object.text().text + '\n';
}

} // namespace ulpgauge::cli
