// Memory: objects, and what one path through the function has written to them.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "ulpgauge/subjects/source/lift/program/values.hpp"

namespace ulpgauge::lifter {

/// Some whole bytes.
struct Cell {
  Term value = 0;
  /// The condition under which they are still as the caller left them.
  Term unwritten = no;

  friend bool operator==(const Cell&, const Cell&) = default;
};

/// By offset; none overlap.
using Cells = std::map<std::int64_t, Cell>;
/// By object. Paths share the cells of an object until one of them writes to it.
using Contents = std::map<std::size_t, std::shared_ptr<Cells>>;

struct Object {
  std::int64_t size = 0;
  /// For what exists before the call: a term that covers the given offset, and where it starts.
  std::function<std::pair<std::int64_t, Term>(std::int64_t)> source;
  bool is_constant = false;
  Cells initial;
  /// Which bytes may have been read before they were written, and where that first happened.
  std::vector<bool> read;
  Place first_read;
  /// Just past the last byte that was read or written.
  std::int64_t extent = 0;
};

/// Thrown when the path being interpreted cannot go on.
struct PathEnds {
  std::string why;
};

class Memory {
public:
  explicit Memory(Values& values) : values_(values), objects_(1) {}

  /// Those of the path being interpreted.
  Contents contents;
  /// The first cause of no meaning that holds whatever the outputs depend on.
  std::optional<std::size_t> side_effect;

  std::size_t allocate(Object object);
  Object& operator[](std::size_t object) { return objects_[object]; }

  Term address(std::size_t object, std::int64_t offset = 0);
  /// The object of an integer address, which is 0 if it has none, and the offset in it.
  [[nodiscard]] std::pair<std::size_t, std::int64_t> locate(Term address) const;
  /// `base + index * stride`. An address that leaves its object far behind belongs to none.
  Term displaced(Term base, Term index, std::int64_t stride);

  /// These two throw PathEnds if the address cannot be valid.
  Term load(Term address, unsigned width);
  void store(Term address, Term value);
  /// Without counting as a read.
  Term peek(std::size_t object, std::int64_t offset, unsigned width);
  /// Makes all of an object opaque.
  void spoil(std::size_t object, Term opaque);
  void note_side_effect(const std::string& cause);

  /// The contents become `other` where the condition holds.
  void merge(Term condition, const Contents& other);
  /// Makes what has been written the state before the call.
  void commit();
  /// The same for one object, which no other path may have written.
  void commit(std::size_t object);

private:
  using Run = std::vector<Cell>;

  [[nodiscard]] std::int64_t bytes(const Cell& cell) const { return values_.width(cell.value) / 8; }
  Cell clipped(const Cell& cell, std::int64_t from, std::int64_t to);
  [[nodiscard]] Cells::const_iterator covering(const Cells& cells, std::int64_t offset) const;
  Run gather(const Contents& from, std::size_t object, std::int64_t begin, std::int64_t end);
  void put(Cells& cells, std::int64_t begin, const Run& run);
  Run blend(Term condition, Run a, Run b);
  Cells& writable(std::size_t object);
  std::vector<Case> targets(Term address, std::int64_t size, bool writes);
  Term read(Term address, std::int64_t size, Term where);
  Term joined(const Run& run);

  Values& values_;
  std::deque<Object> objects_;
};

} // namespace ulpgauge::lifter
