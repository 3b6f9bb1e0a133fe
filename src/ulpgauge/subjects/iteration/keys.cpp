#include "ulpgauge/subjects/iteration/keys.hpp"

#include <algorithm>

#include "ulpgauge/model/iteration.hpp"
#include "ulpgauge/subjects/iteration/kernel.hpp"
#include "ulpgauge/support/map_vector.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::iteration {
namespace {

/// The names of the input groups and columns.
std::vector<std::string> input_names(const Signature& kernel) {
  std::vector<std::string> names = columns_of(kernel.inputs);
  std::ranges::transform(kernel.inputs, std::back_inserter(names), &Group::name);
  return names;
}

} // namespace

std::optional<IterationRequest> read_request(const Setting& root,
                                             std::optional<IterationRequest> given) {
  const std::optional<Setting> iterate = root.find("iterate");
  if (!iterate && !given) {
    for (const char* const key : {"feed", "measurements", "measurement_columns"}) {
      if (const std::optional<Setting> stray = root.find(key)) {
        stray->refuse(quote(key) + " is for an iteration; add iterate = STEPS");
      }
    }
    return std::nullopt;
  }
  IterationRequest request = given.value_or(IterationRequest());
  if (iterate) {
    const std::uint64_t count = iterate->count();
    request.count = at_place(iterate->place(), [&] { return checked_count(count); });
  }
  if (const std::optional<Setting> feed = root.find("feed")) {
    request.feeds = map_vector(feed->entries(), [&](const Setting& entry) {
      return std::pair(entry.key(),
                       join(map_vector(feed->all_under(entry.key()), &Setting::text), ","));
    });
  }
  request.measurements = root.text_or("measurements");
  if (const std::optional<Setting> columns = root.find("measurement_columns")) {
    if (request.measurements.empty()) {
      columns->refuse("there are no measurements; add measurements = \"FILE\"");
    }
    request.measurement_columns = columns->text();
  }
  return request;
}

void refuse_measured_inputs(const Setting& root, const Kernel& kernel) {
  const Iteration* const iteration = kernel.subject.as_iteration();
  if (iteration == nullptr) {
    return;
  }
  const std::vector<std::string> of_step = input_names(iteration->step);
  const std::vector<std::string> of_run = input_names(kernel);
  // In a copy, so that they do not count as asked for.
  for (const Setting& entry : root.at("inputs").clone().entries()) {
    if (std::ranges::count(of_step, entry.key()) != 0 &&
        std::ranges::count(of_run, entry.key()) == 0) {
      entry.refuse(quote(entry.key()) + " comes from the measurements, a row for each step; leave "
                                        "it out here or there");
    }
  }
}

} // namespace ulpgauge::iteration
