#include "ulpgauge/model/domain_builder.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "ulpgauge/model/column_formats.hpp"
#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/map_vector.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge {
namespace {

std::string shown(const Real& x) { return to_decimal(x, 12, MPFR_RNDN); }

} // namespace

DomainBuilder::DomainBuilder(const Signature& kernel, const Format& format)
    : groups_(kernel.inputs), writer_(column_formats(groups_, format)) {}

DomainBuilder::Target DomainBuilder::find(std::string_view name) const {
  std::vector<std::string> names = columns_of(groups_);
  for (const auto& [group, first] : slots_of(groups_)) {
    const bool is_count = group->role == Role::count;
    if (group->name == name) {
      return {first, group->columns.size(), is_count};
    }
    const auto column = std::find(group->columns.begin(), group->columns.end(), name);
    if (column != group->columns.end()) {
      return {first + static_cast<std::size_t>(column - group->columns.begin()), 1, is_count};
    }
    names.push_back(group->name);
  }
  throw InputError(unknown_name("input", name, names));
}

Real DomainBuilder::fit(const Target& target, const Real& value) const {
  if (!value.is_finite()) {
    throw InputError("an input must be a finite number");
  }
  if (target.is_count) {
    if (mpfr_integer_p(value.get()) == 0 || value < 0 || value >= 0x1p53) {
      throw InputError("a count is a whole number from 0 to 2^53 - 1, and not " + shown(value));
    }
    return abs(value);
  }
  const Format& format = writer_.format_of(target.first);
  Real nearest = round_to(value, format);
  if (!nearest.is_finite()) {
    throw InputError(fmt::format("{} overflows {}", shown(value), format.name()));
  }
  return nearest;
}

DomainBuilder& DomainBuilder::set_range(std::string_view name, Distribution distribution,
                                        const Real& lo, const Real& hi) {
  const Target target = find(name);
  const Format& format = writer_.format_of(target.first);
  Real least = fit(target, lo);
  Real most = fit(target, hi);
  const std::string range = fmt::format("the range [{}, {}]", shown(lo), shown(hi));
  if (lo > hi) {
    throw InputError(range + " is empty: its lower end comes first");
  }
  if (distribution != Distribution::uniform && target.is_count) {
    throw InputError("a count takes a plain range, and is not spread over binades");
  }
  if (distribution != Distribution::uniform && lo <= 0) {
    throw InputError(range + " is spread over binades, so it must start above zero");
  }
  if (!target.is_count) {
    least = round_to(lo, format, MPFR_RNDU);
    most = round_to(hi, format, MPFR_RNDD);
  }
  if (least > most) {
    throw InputError(fmt::format("{} is empty in {}: no number lies in it", range, format.name()));
  }
  for (std::size_t k = 0; k < target.size; ++k) {
    writer_.set_range(target.first + k, target.is_count ? Distribution::integer : distribution,
                      least, most);
  }
  return *this;
}

DomainBuilder& DomainBuilder::range(std::string_view name, const Real& lo, const Real& hi) {
  return set_range(name, Distribution::uniform, lo, hi);
}

DomainBuilder& DomainBuilder::binades(std::string_view name, const Real& lo, const Real& hi,
                                      bool is_signed) {
  return set_range(name, is_signed ? Distribution::signed_binades : Distribution::binades, lo, hi);
}

DomainBuilder& DomainBuilder::value(std::string_view name, const Real& value) {
  return values(name, std::vector<Real>(find(name).size, value));
}

DomainBuilder& DomainBuilder::values(std::string_view name, const std::vector<Real>& values) {
  const Target target = find(name);
  if (values.size() != target.size) {
    throw InputError(fmt::format("{} values are given where {} takes {}", values.size(),
                                 quote(name), target.size));
  }
  for (std::size_t k = 0; k < target.size; ++k) {
    writer_.set_constant(target.first + k, fit(target, values[k]));
  }
  return *this;
}

DomainBuilder& DomainBuilder::fill(const PopulationChoice& choice,
                                   std::vector<Population::Slot> offered) {
  const Population& population = find_population(choice.name);
  auto names = map_vector(offered, [](const Population::Slot& slot) { return slot.group->name; });
  const std::vector<Population::Slot> slots = population.pick(std::move(offered));
  if (slots.empty()) {
    throw InputError(fmt::format("the population {} ({}) does not suit {}", quote(choice.name),
                                 population.summary, join(names, " or ")));
  }
  const TraceScope scope(writer_.builder());
  at_place("population " + quote(choice.name),
           [&] { population.fill(writer_, slots, population.complete(choice)); });
  return *this;
}

DomainBuilder& DomainBuilder::population(const PopulationChoice& choice) {
  return fill(choice, slots_of(groups_));
}

DomainBuilder& DomainBuilder::population(std::string_view group, const PopulationChoice& choice) {
  const Target target = find(group);
  for (const Population::Slot& slot : slots_of(groups_)) {
    if (slot.first == target.first && slot.group->columns.size() == target.size) {
      return fill(choice, {slot});
    }
  }
  throw InputError("a population fills a whole group, and " + quote(group) + " is one column");
}

DomainBuilder& DomainBuilder::table(const std::vector<std::string>& columns,
                                    std::vector<std::vector<Real>> rows) {
  if (has_table_ || rows.empty()) {
    throw InputError(has_table_ ? "a domain has at most one table" : "the table has no rows");
  }
  std::vector<Target> targets;
  std::vector<std::size_t> places;
  for (const std::string& column : columns) {
    targets.push_back(find(column));
    places.push_back(targets.back().first);
    if (targets.back().size != 1) {
      throw InputError("a table is made of columns, and " + quote(column) + " is a group");
    }
  }
  for (std::vector<Real>& row : rows) {
    if (row.size() != columns.size()) {
      throw InputError(
          fmt::format("a row has {} cells for {} columns", row.size(), columns.size()));
    }
    for (std::size_t k = 0; k < row.size(); ++k) {
      row[k] = fit(targets[k], row[k]);
    }
  }
  writer_.set_table(places, std::move(rows));
  has_table_ = true;
  return *this;
}

Domain DomainBuilder::build() const {
  std::vector<std::string> missing;
  for (const auto& [group, first] : slots_of(groups_)) {
    std::vector<std::string> unset;
    for (std::size_t k = 0; k < group->columns.size(); ++k) {
      if (!writer_.is_set(first + k)) {
        unset.push_back(group->columns[k]);
      }
    }
    if (unset.size() > 1 && unset.size() == group->columns.size()) {
      missing.push_back(fmt::format("{} ({})", group->name, join(unset, " ")));
    } else {
      missing.insert(missing.end(), unset.begin(), unset.end());
    }
  }
  if (!missing.empty()) {
    throw InputError(fmt::format("missing input: no value is given for {}; give a range, a value, "
                                 "a population or a table",
                                 join(missing, ", ")));
  }
  Domain domain = writer_.finish();
  if (domain.invariant) {
    // The writer does not know which columns keep a format of their own.
    TapeBuilder builder;
    domain.invariant =
        builder.finish(builder.splice(*domain.invariant, add_columns(builder, groups_)));
  }
  return domain;
}

} // namespace ulpgauge
