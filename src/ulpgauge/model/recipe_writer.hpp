// Writes a Domain's recipe, a column at a time. DomainBuilder and the populations use it.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "ulpgauge/model/domain.hpp"
#include "ulpgauge/tape/tracer.hpp"

namespace ulpgauge {

/// A column may be set again; coordinates that no column needs in the end are dropped.
class RecipeWriter {
public:
  /// `formats` has one for each column.
  explicit RecipeWriter(std::vector<Format> formats);

  /// Includes the format of every column.
  [[nodiscard]] const Format& format() const { return format_; }
  [[nodiscard]] const Format& format_of(std::size_t column) const { return formats_[column]; }
  [[nodiscard]] std::size_t column_count() const { return columns_.size(); }
  [[nodiscard]] bool is_set(std::size_t column) const { return columns_[column].has_value(); }
  /// Functions that take or give a Traced need a TraceScope on this.
  [[nodiscard]] TapeBuilder& builder() { return builder_; }

  /// A new random number of `range`, with as many random bits as the format has.
  Traced free(Distribution distribution, DoubleInterval range);
  /// A new random number of [0, 1] that only makes a choice, and so needs no more bits than a
  /// double's.
  Traced choice();

  /// `value` must be a number of the column's format, unless the column is a count.
  void set_constant(std::size_t column, const Real& value);
  /// lo <= hi must be numbers of the column's format, or whole numbers under Distribution::integer.
  void set_range(std::size_t column, Distribution distribution, const Real& lo, const Real& hi);
  /// Clamps `value` to `range`, rounded outward, so the box holds whatever rounding did on the way.
  /// Throws InputError if the range is past the column's format.
  void set_within(std::size_t column, Traced value, DoubleInterval range);
  /// Cell k of a row goes to columns[k]. There is at least one row, and at most one table.
  void set_table(std::span<const std::size_t> columns, std::vector<std::vector<Real>> rows);

  /// Adds to the invariant an exact condition on the columns, which holds of their rounded values
  /// as they are now set. It is dropped if a column that it reads is set again.
  void guarantee(Tape condition) { guarantees_.push_back(std::move(condition)); }

  /// Every column must be set.
  [[nodiscard]] Domain finish() const;

private:
  struct Column {
    Node node;
    DoubleInterval box;
  };

  void set(std::size_t column, const Column& value);
  Traced coordinate(const Coordinate& coordinate);
  Traced constant(const Real& value);
  Traced with_tail(Traced head);
  Traced wide_range(Distribution distribution, const Real& lo, const Real& hi);
  Traced far_range(Distribution distribution, const Real& lo, const Real& hi);

  std::vector<Format> formats_;
  Format format_;
  TapeBuilder builder_;
  /// For each input of the builder, its coordinate; nothing for a cell of the table.
  std::vector<std::optional<Coordinate>> inputs_;
  std::vector<std::optional<Column>> columns_;
  std::vector<Tape> guarantees_;
  std::shared_ptr<const std::vector<std::vector<Real>>> table_;
};

} // namespace ulpgauge
