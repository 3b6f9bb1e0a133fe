// A function's arguments as memory, whose fields become inputs and outputs as they are used.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ulpgauge/subjects/source/lift/program/memory.hpp"

namespace ulpgauge::lifter {

/// A type of the source language, as far as inputs and outputs need it.
struct Layout {
  enum Kind : std::uint8_t { other, real, whole, pointer, array, record };
  struct Member {
    /// Empty if it adds nothing to a name: a base class, or all that a wrapper holds.
    std::string name;
    std::int64_t offset = 0;
    const Layout* layout = nullptr;
  };

  Kind kind = other;
  std::int64_t size = 0;
  /// Of an array or a pointer.
  const Layout* element = nullptr;
  std::vector<Member> members;
  /// Of a whole number: the bits that its values may use.
  unsigned bits = 0;
  bool is_signed = false;
  /// Of a pointer: whether it stands for one thing, and not for the start of an array.
  bool is_reference = false;
};

/// A number or a pointer in a region.
struct Field {
  const Layout* layout = nullptr;
  std::string group;
  /// Its place among the fields of its group, by offset.
  std::int64_t index = 0;
  bool is_in_array = false;
  /// The length of a row, in an array of two dimensions; else 0.
  std::int64_t row_length = 0;
  /// What it holds before the call: an input, a given whole number, or a region's address.
  std::optional<Node> input;
  std::optional<std::int64_t> whole;
  std::optional<std::size_t> target;
};

/// A parameter, the returned value, or what a pointer among the arguments points to.
struct Region {
  enum Kind : std::uint8_t { parameter, returned, referred_to, pointed_to };

  Kind kind = parameter;
  std::string name;
  const Layout* layout = nullptr;
  /// The parameter's number and the offsets of the pointers that lead here, which order groups.
  std::vector<std::int64_t> path;
  std::size_t object = 0;
  /// By offset: those that have been used.
  std::map<std::int64_t, Field> fields;
};

struct Column {
  std::string name;
  std::size_t region = 0;
  std::int64_t offset = 0;
  Node node = 0;
};

struct ColumnGroup {
  std::string name;
  unsigned type = 0;
  std::size_t row_length = 1;
  std::vector<Column> columns;
};

using WholeNumbers = std::map<std::string, std::int64_t>;

class Arguments {
public:
  Arguments(Values& values, Memory& memory, const WholeNumbers& given)
      : values_(values), memory_(memory), given_(given) {}

  std::deque<Region> regions;
  WholeNumbers used;

  /// Gives its number.
  std::size_t add(Region region);

  /// After the call: the inputs and then the outputs.
  std::pair<std::vector<ColumnGroup>, std::vector<ColumnGroup>> groups();

private:
  using Offsets = std::vector<std::int64_t>;

  std::pair<std::int64_t, Field*> field_at(std::size_t region, std::int64_t offset);
  Term first_value(std::size_t region, std::int64_t offset, Field& field);
  Offsets read_reals(std::size_t region);
  Offsets written_reals(std::size_t region);
  void add_groups(std::vector<ColumnGroup>& groups, std::size_t region, bool are_outputs);

  Values& values_;
  Memory& memory_;
  const WholeNumbers& given_;
};

} // namespace ulpgauge::lifter
