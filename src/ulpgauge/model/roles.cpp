#include "ulpgauge/model/roles.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <map>

#include <fmt/core.h>

#include "ulpgauge/model/populations.hpp"
#include "ulpgauge/model/wiring.hpp"
#include "ulpgauge/support/map_vector.hpp"

namespace ulpgauge {
namespace {

using Names = std::vector<std::string>;

struct RoleKind {
  std::string name;
  Role role;
  /// With no rows, it is as large as the group: a vector if it has one column, and else square.
  Shape shape;
};

const std::vector<RoleKind>& role_kinds() {
  static const std::vector<RoleKind> kinds{{"quaternion", Role::quaternion, {4, 1}},
                                           {"mrp", Role::mrp, {3, 1}},
                                           {"rotation_vector", Role::rotation_vector, {3, 1}},
                                           {"rotation_matrix", Role::rotation_matrix, {3, 3}},
                                           {"angles", Role::angles, {0, 1}},
                                           {"inertia", Role::inertia, {3, 3}},
                                           {"transform", Role::transform, {4, 4}},
                                           {"point", Role::point, {4, 1}},
                                           {"vector", Role::plain, {0, 1}},
                                           {"matrix", Role::plain, {0, 0}}};
  return kinds;
}

/// Scalar first. `layout` is empty where the columns' last letters, or else wxyz, are to say.
Names quaternion_order(Names columns, const std::string& layout) {
  std::string stored = layout;
  for (const std::string& column : layout.empty() ? columns : Names()) {
    stored += lower_case(column).back();
  }
  const std::string_view wanted = "wxyz";
  if (std::ranges::is_permutation(stored, wanted)) {
    return map_vector(wanted, [&](char part) { return columns[stored.find(part)]; });
  }
  if (!layout.empty()) {
    throw InputError(unknown_name("layout", layout, {"wxyz", "xyzw"}));
  }
  return columns;
}

Names row_order(const Names& columns, const Shape& shape, const std::string& layout) {
  if (!layout.empty() && layout != "row-major" && layout != "column-major") {
    throw InputError(unknown_name("layout", layout, {"row-major", "column-major"}));
  }
  Names ordered = columns;
  for (std::size_t k = 0; layout == "column-major" && k < columns.size(); ++k) {
    ordered[k] = columns[k % shape.columns * shape.rows + k / shape.columns];
  }
  return ordered;
}

/// `text` is KIND or KIND:LAYOUT, where `matrix3x4` is the kind `matrix` with that shape.
void give_role(Group& group, const std::string& text) {
  const std::size_t colon = text.find(':');
  const std::string name = text.substr(0, colon);
  const std::string layout = colon == std::string::npos ? "" : text.substr(colon + 1);
  std::size_t rows = 0;
  std::size_t columns = 0;
  char more = 0;
  // NOLINTNEXTLINE(cert-err34-c): four digits cannot overflow.
  const bool has_shape =
      std::sscanf(name.c_str(), "matrix%4zux%4zu%c", &rows, &columns, &more) == 2;
  const RoleKind& kind = find_named(role_kinds(), has_shape ? "matrix" : name, "role");
  const std::size_t size = group.columns.size();
  const auto side = static_cast<std::size_t>(std::lround(std::sqrt(size)));
  Shape shape = has_shape ? Shape{rows, columns} : kind.shape;
  if (shape.rows == 0 && !has_shape) {
    shape = shape.columns == 1 ? Shape{size, 1} : Shape{side, side};
  }
  if (shape.size() != size || shape.rows > size) {
    throw InputError(fmt::format("the role {} takes {} numbers, but {} has {}: {}", quote(name),
                                 shape.size(), quote(group.name), size, join(group.columns, " ")));
  }
  if (kind.role == Role::quaternion) {
    group.columns = quaternion_order(group.columns, layout);
  } else if (kind.shape.columns != 1) {
    group.columns = row_order(group.columns, shape, layout);
  } else if (!layout.empty()) {
    throw InputError("only a quaternion or a matrix has a layout");
  }
  group.role = kind.role;
  group.shape = shape;
}

/// The groups that a name stands for, as one. It has no columns if there are none.
Group gather(const std::vector<Group>& groups, const std::string& name) {
  const bool is_group = std::ranges::count(groups, name, &Group::name) != 0;
  Group whole{name};
  for (const Group& group : groups) {
    if (is_group ? group.name != name : !group.name.starts_with(name + '_')) {
      continue;
    }
    if (group.role == Role::count || (!whole.columns.empty() && group.format != whole.format)) {
      throw InputError("a role is for floating-point numbers of one format, and cannot take " +
                       quote(group.name));
    }
    whole.format = group.format;
    whole.columns.insert(whole.columns.end(), group.columns.begin(), group.columns.end());
  }
  return whole;
}

/// Puts `whole` in the place of the first of its parts, and drops the others.
void replace_parts(std::vector<Group>& groups, const Group& whole) {
  const auto is_part = [&](const Group& group) {
    return std::ranges::count(whole.columns, group.columns.at(0)) != 0;
  };
  const auto place = std::ranges::find_if(groups, is_part) - groups.begin();
  std::erase_if(groups, is_part);
  groups.insert(groups.begin() + place, whole);
}

void apply_choice(Signature& kernel, const std::string& name, const std::string& role,
                  const RoleChoices& all) {
  std::vector<Group>& side =
      gather(kernel.inputs, name).columns.empty() ? kernel.outputs : kernel.inputs;
  Group whole = gather(side, name);
  if (whole.columns.empty()) {
    Names valid = map_vector(kernel.inputs, &Group::name);
    std::ranges::transform(kernel.outputs, std::back_inserter(valid), &Group::name);
    throw InputError(unknown_name("group", name, valid));
  }
  give_role(whole, role);
  replace_parts(side, whole);
  Group updated = gather(kernel.outputs, "out_" + name);
  if (updated.columns.size() == whole.columns.size() &&
      std::ranges::count(all, updated.name, &RoleChoices::value_type::first) == 0) {
    give_role(updated, role);
    replace_parts(kernel.outputs, updated);
  }
}

/// Where each column of `wanted` is in `groups`.
std::vector<std::size_t> places_in(const std::vector<Group>& groups,
                                   const std::vector<Group>& wanted) {
  std::map<std::string, std::size_t> places;
  for (const std::string& column : columns_of(groups)) {
    places.emplace(column, places.size());
  }
  return map_vector(columns_of(wanted), [&](const std::string& name) { return places.at(name); });
}

} // namespace

Kernel with_roles(Kernel kernel, const RoleChoices& roles) {
  const std::vector<Group> inputs = kernel.inputs;
  const std::vector<Group> outputs = kernel.outputs;
  for (const auto& choice : roles) {
    at_place("the role of " + quote(choice.first), [&] {
      if (std::ranges::count(roles, choice.first, &RoleChoices::value_type::first) > 1) {
        throw InputError("it is given twice");
      }
      apply_choice(kernel, choice.first, choice.second, roles);
    });
  }
  if (columns_of(inputs) == columns_of(kernel.inputs) &&
      columns_of(outputs) == columns_of(kernel.outputs)) {
    return kernel;
  }
  const Wiring wiring{kernel.inputs, places_in(kernel.inputs, inputs),
                      places_in(outputs, kernel.outputs), columns_of(outputs).size()};
  kernel.subject = wiring(kernel.subject);
  // Machine code may be given its meaning later.
  if (!kernel.reference.has_tape() || !kernel.reference.tape().outputs.empty()) {
    kernel.reference = wiring(kernel.reference);
  }
  for (std::optional<Tape>* const condition : {&kernel.precondition, &kernel.termination}) {
    if (*condition) {
      *condition = wiring.on_inputs(**condition);
    }
  }
  for (RoundedBase& base : kernel.rounded_bases) {
    base.tape = wiring.on_inputs(base.tape);
  }
  return kernel;
}

std::string_view name_of(Role role) {
  const auto kind = std::ranges::find(role_kinds(), role, &RoleKind::role);
  return role == Role::plain ? "" : kind == role_kinds().end() ? "count" : kind->name.c_str();
}

} // namespace ulpgauge
