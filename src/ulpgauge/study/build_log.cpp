#include "ulpgauge/study/build_log.hpp"

#include <utility>

#include <fmt/core.h>

#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge {
namespace {

constexpr unsigned most_crashes = 2000;
constexpr unsigned most_hangs = 4;

thread_local std::optional<BuildFailure> latest_failure;

std::string_view bytes_of(std::span<const double> inputs) {
  return {reinterpret_cast<const char*>(inputs.data()), inputs.size_bytes()};
}

} // namespace

std::string BuildFailure::text() const {
  std::vector<std::string> row;
  row.reserve(inputs.size());
  for (const auto& [column, value] : inputs) {
    row.push_back(fmt::format("{}={}", printable(column), to_hex(Real(value))));
  }
  return "the build " + cause + (row.empty() ? "" : " at " + join(row, ","));
}

BuildAbandoned::BuildAbandoned(const BuildFailure& latest)
    : InputError(latest.text() + ", and has failed too often to go on") {}

void BuildLog::add(std::span<const double> inputs, const std::string& cause, bool is_hang) {
  BuildFailure& failure = latest_failure.emplace(BuildFailure{cause});
  for (std::size_t k = 0; k < inputs.size(); ++k) {
    failure.inputs.emplace(columns_[k], inputs[k]);
  }
  const std::scoped_lock lock(mutex_);
  if (failures_.emplace(bytes_of(inputs), failure).second) {
    cost_ += is_hang ? most_crashes / most_hangs : 1;
  }
  if (is_limited_ && is_abandoned()) {
    throw BuildAbandoned(failure);
  }
}

bool BuildLog::has_failed_on(std::span<const double> inputs) const {
  if (cost_ == 0) {
    return false;
  }
  const std::scoped_lock lock(mutex_);
  const auto found = failures_.find(bytes_of(inputs));
  if (found != failures_.end()) {
    latest_failure = found->second;
  }
  return found != failures_.end();
}

bool BuildLog::is_abandoned() const { return cost_ >= most_crashes; }

std::optional<BuildFailure> BuildLog::example() const {
  const std::scoped_lock lock(mutex_);
  return failures_.empty() ? std::nullopt : std::optional(failures_.begin()->second);
}

std::optional<BuildFailure> BuildLog::take_latest() {
  return std::exchange(latest_failure, std::nullopt);
}

Tally BuildExecutor::run(const Stage& stage) {
  Stage watched = stage;
  watched.make_worker = [&]() -> Stage::Worker {
    return [this, worker = stage.make_worker()](std::uint64_t job) { return run_job(worker, job); };
  };
  return inner_->run(watched);
}

Tally BuildExecutor::run_job(const Stage::Worker& worker, std::uint64_t job) const {
  Tally tally(criteria_, {.unresolved = 1});
  if (log_->is_abandoned()) {
    return tally;
  }
  BuildLog::take_latest();
  try {
    tally = worker(job);
  } catch (const BuildAbandoned&) {
    return tally;
  }
  if (BuildLog::take_latest()) {
    for (CriterionTally& part : tally) {
      part.unresolved += std::exchange(part.excluded, 0);
    }
    // A search counts no samples, and passes over a failure that has no exact value.
    if (!tally.empty() && tally.back().counted + tally.back().unresolved == 0) {
      tally.back().unresolved = 1;
    }
  }
  return tally;
}

} // namespace ulpgauge
