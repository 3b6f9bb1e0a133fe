#include "ulpgauge/measure/sampler.hpp"

#include <algorithm>

#include "ulpgauge/tape/rounded_machine.hpp"

namespace ulpgauge {

class Sampler::Recipe {
public:
  explicit Recipe(const Problem& problem)
      : problem_(&problem), machine_(problem.domain.recipe, working_format(problem.format)),
        inputs_(problem.domain.recipe.outputs.size(), problem.format) {
    for (const Group& group : problem.kernel.inputs) {
      is_count_.insert(is_count_.end(), group.columns.size(), group.role == Role::count);
    }
  }

  std::vector<Real> at(std::span<const double> point) {
    std::vector<Real> arguments(point.begin(), point.end());
    if (const auto& table = problem_->domain.table) {
      const std::vector<Real>& row = table->at(static_cast<std::size_t>(point[0]));
      arguments.insert(arguments.end(), row.begin(), row.end());
    }
    machine_.run(arguments);
    std::vector<Real> inputs = machine_.outputs();
    for (std::size_t c = 0; c < inputs.size(); ++c) {
      if (!is_count_[c]) {
        inputs[c] = round_to(inputs[c], problem_->format);
      }
    }
    return inputs;
  }

  const Block& at(const Block& points) {
    inputs_.resize(points.size());
    std::vector<double> point(points.columns());
    for (std::size_t lane = 0; lane < points.size(); ++lane) {
      for (std::size_t c = 0; c < point.size(); ++c) {
        point[c] = points.column(c)[lane];
      }
      const std::vector<Real> sample = at(point);
      for (std::size_t c = 0; c < sample.size(); ++c) {
        inputs_.set(c, lane, sample[c]);
      }
    }
    return inputs_;
  }

private:
  const Problem* problem_;
  RoundedMachine machine_;
  std::vector<bool> is_count_;
  Block inputs_;
};

Sampler::Sampler(const Problem& problem) : recipe_(std::make_unique<Recipe>(problem)) {}
Sampler::~Sampler() = default;

const Block& Sampler::inputs(const Block& points) { return recipe_->at(points); }
std::vector<Real> Sampler::inputs(std::span<const double> point) { return recipe_->at(point); }

} // namespace ulpgauge
