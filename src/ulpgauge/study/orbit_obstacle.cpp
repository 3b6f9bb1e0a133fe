#include "ulpgauge/study/orbit_obstacle.hpp"

#include <algorithm>
#include <bit>

#include <fmt/core.h>

#include "ulpgauge/measure/block_ranker.hpp"
#include "ulpgauge/measure/exact_orbit.hpp"
#include "ulpgauge/measure/sampler.hpp"
#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/sample/draw.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge {
namespace {

constexpr std::string_view heading = "The exact run is lost ";

/// The first sample of the sweep that is of this kind. Blocks start small, since a sample that is
/// lost has cost the most.
std::optional<std::vector<Real>> first_sample(const Problem& problem, std::size_t criterion,
                                              std::uint64_t seed, std::uint64_t samples,
                                              LaneMask RankQuery::*kind) {
  Sampler sampler(problem);
  BlockRanker ranker(problem.kernel, problem.format,
                     std::span(problem.criteria).subspan(criterion, 1), problem.filter);
  Block points(problem.domain.coordinates.size(), Format::binary64());
  for (std::uint64_t first = 0; first < samples; first += points.size()) {
    points.resize(std::min<std::uint64_t>({first + 1, block_lanes, samples - first}));
    draw(problem.domain.coordinates, seed, first, points);
    const Block& inputs = sampler.inputs(points);
    RankQuery query;
    ranker.read(inputs, {&query, 1});
    if (query.*kind != 0) {
      std::vector<Real> sample;
      inputs.get(static_cast<std::size_t>(std::countr_zero(query.*kind)), sample);
      return sample;
    }
  }
  return std::nullopt;
}

} // namespace

void remark_on_obstacle(const Problem& problem, std::size_t criterion, std::uint64_t seed,
                        ClaimResult& claim) {
  if (problem.kernel.subject.as_iteration() == nullptr ||
      (claim.unresolved == 0 && claim.excluded < claim.samples)) {
    return;
  }
  const auto sample =
      first_sample(problem, criterion, seed, claim.samples,
                   claim.unresolved > 0 ? &RankQuery::unresolved : &RankQuery::excluded);
  const std::string obstacle =
      sample ? orbit_obstacle(problem.kernel, problem.format, *sample) : "";
  if (obstacle.empty()) {
    return;
  }
  std::vector<std::string> start = columns_of(problem.kernel.inputs);
  for (std::size_t k = 0; k < start.size(); ++k) {
    start[k] += '=' + to_hex((*sample)[k]);
  }
  claim.note += fmt::format("{}{}from {}: {}. Take fewer steps, or narrow the inputs.",
                            claim.note.empty() ? "" : " ", heading, join(start, ","), obstacle);
}

std::string_view obstacle_remark(const ClaimResult& claim) {
  const std::size_t start = claim.note.find(heading);
  return start == std::string::npos ? "" : std::string_view(claim.note).substr(start);
}

} // namespace ulpgauge
