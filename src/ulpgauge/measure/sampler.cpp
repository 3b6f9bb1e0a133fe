#include "ulpgauge/measure/sampler.hpp"

#include <algorithm>

#include "ulpgauge/tape/builder.hpp"

namespace ulpgauge {
namespace {

/// Whether a recipe's output is a coordinate that needs no rounding.
bool is_ready(const Problem& problem, std::size_t column) {
  const Domain& domain = problem.domain;
  const Instruction& output = domain.recipe.code[domain.recipe.outputs[column]];
  return output.op == Op::input && output.index < domain.coordinates.size() &&
         (problem.format == Format::binary64() ||
          (problem.format == Format::binary32() && domain.coordinates[output.index].binary32));
}

/// Whether the coordinates are the kernel's inputs, in order.
bool is_identity(const Problem& problem) {
  const Tape& recipe = problem.domain.recipe;
  bool identity = recipe.outputs.size() == problem.domain.coordinates.size();
  for (std::size_t c = 0; identity && c < recipe.outputs.size(); ++c) {
    identity = is_ready(problem, c) && recipe.code[recipe.outputs[c]].index == c;
  }
  return identity;
}

} // namespace

Sampler::Sampler(const Problem& problem)
    : domain_(&problem.domain), format_(problem.format), is_identity_(is_identity(problem)),
      machine_(domain_->recipe, working_format(format_)),
      arguments_(domain_->table ? domain_->recipe.input_count : 0, Format::binary64()),
      inputs_(domain_->recipe.outputs.size(), format_) {
  for (const Group& group : problem.kernel.inputs) {
    is_count_.insert(is_count_.end(), group.columns.size(), group.role == Role::count);
  }
  // `plan_lanes` changes the subject's format and every rounding, which would change these.
  const auto depends_on_format = [](const Instruction& instruction) {
    return instruction.op == Op::eps || instruction.op == Op::tiny ||
           instruction.op == Op::ulp_base || is_fixed(instruction.rounding);
  };
  if (format_.fits_double() && std::ranges::none_of(domain_->recipe.code, depends_on_format)) {
    plan_lanes(problem);
  }
}

std::vector<Real> Sampler::inputs(std::span<const double> point) {
  std::vector<Real> arguments(point.begin(), point.end());
  if (domain_->table) {
    const std::vector<Real>& cells = domain_->table->at(static_cast<std::size_t>(point[0]));
    arguments.insert(arguments.end(), cells.begin(), cells.end());
  }
  machine_.run(arguments);
  std::vector<Real> sample = machine_.outputs();
  for (std::size_t c = 0; c < sample.size(); ++c) {
    if (!is_count_[c]) {
      sample[c] = round_to(sample[c], format_);
    }
  }
  return sample;
}

const Block& Sampler::inputs(const Block& points) {
  if (is_identity_) {
    return points;
  }
  inputs_.resize(points.size());
  if (!lanes_ || !run_in_lanes(points)) {
    run_one_by_one(points);
  }
  return inputs_;
}

/// For binary32, whose wide format is the working one, the tape rounds its outputs too.
void Sampler::plan_lanes(const Problem& problem) {
  const bool narrows = format_ == Format::binary32();
  const Rounding working = narrows ? Rounding::wide : Rounding::subject;
  TapeBuilder builder;
  std::vector<Node> outputs = builder.splice(
      domain_->recipe, builder.inputs(domain_->recipe.input_count, working), working);
  for (std::size_t c = 0; c < outputs.size(); ++c) {
    if (narrows && !is_count_[c] && !is_ready(problem, c)) {
      outputs[c] = builder.apply(Op::convert, Rounding::subject, outputs[c]);
    }
  }
  const Tape tape = builder.finish(outputs);
  lane_outputs_ = tape.outputs;
  lanes_.emplace(tape, narrows ? format_ : Format::binary64());
}

const Block& Sampler::with_cells(const Block& points) {
  arguments_.resize(points.size());
  for (std::size_t c = 0; c < points.columns(); ++c) {
    arguments_.column(c) = points.column(c);
  }
  for (std::size_t lane = 0; lane < points.size(); ++lane) {
    const std::vector<Real>& cells =
        domain_->table->at(static_cast<std::size_t>(points.column(0)[lane]));
    for (std::size_t c = 0; c < cells.size(); ++c) {
      arguments_.set(points.columns() + c, lane, cells[c]);
    }
  }
  return arguments_;
}

bool Sampler::run_in_lanes(const Block& points) {
  if (lanes_->run(domain_->table ? with_cells(points) : points) != 0) {
    return false;
  }
  for (std::size_t c = 0; c < lane_outputs_.size(); ++c) {
    Lanes& column = inputs_.column(c);
    std::copy_n(lanes_->values(lane_outputs_[c]), block_lanes, column.begin());
    for (std::size_t lane = 0; format_.emulated && !is_count_[c] && lane < points.size(); ++lane) {
      column[lane] = round_to(Real(column[lane]), format_).to_double();
    }
  }
  return true;
}

void Sampler::run_one_by_one(const Block& points) {
  std::vector<double> point(points.columns());
  for (std::size_t lane = 0; lane < points.size(); ++lane) {
    for (std::size_t c = 0; c < point.size(); ++c) {
      point[c] = points.column(c)[lane];
    }
    const std::vector<Real> sample = inputs(point);
    for (std::size_t c = 0; c < sample.size(); ++c) {
      inputs_.set(c, lane, sample[c]);
    }
  }
}

} // namespace ulpgauge
