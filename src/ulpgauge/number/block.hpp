#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "ulpgauge/number/format.hpp"
#include "ulpgauge/number/real.hpp"

namespace ulpgauge {

/// How many samples the engines handle at a time.
constexpr std::size_t block_lanes = 64;

/// One quantity for every sample of a block, aligned for any vector target.
struct alignas(64) Lanes : std::array<double, block_lanes> {};

/// Up to `block_lanes` samples, column by column: in doubles where the format fits one, and
/// otherwise in Reals. Engines may compute on the lanes past `size()`, and ignore what they get.
class Block {
public:
  Block(std::size_t columns, const Format& format)
      : columns_(columns), doubles_(format.fits_double() ? columns : 0),
        reals_(format.fits_double() ? 0 : columns * block_lanes) {}

  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  void resize(std::size_t samples) { size_ = samples; }

  [[nodiscard]] bool holds_doubles() const { return reals_.empty(); }
  /// Requires holds_doubles(). Columns follow one another in memory.
  [[nodiscard]] Lanes& column(std::size_t index) { return doubles_[index]; }
  [[nodiscard]] const Lanes& column(std::size_t index) const { return doubles_[index]; }

  /// `value` must be a number of the block's format.
  void set(std::size_t column, std::size_t lane, const Real& value) {
    if (holds_doubles()) {
      doubles_[column][lane] = value.to_double();
    } else {
      reals_[column * block_lanes + lane] = value;
    }
  }

  /// Copies one sample out, into storage that the caller can reuse.
  void get(std::size_t lane, std::vector<Real>& sample) const {
    sample.resize(columns_);
    for (std::size_t c = 0; c < columns_; ++c) {
      sample[c] = holds_doubles() ? Real(doubles_[c][lane]) : reals_[c * block_lanes + lane];
    }
  }

private:
  std::size_t columns_;
  std::size_t size_ = 0;
  std::vector<Lanes> doubles_;
  std::vector<Real> reals_;
};

} // namespace ulpgauge
