#include "ulpgauge/subjects/source/native_check.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>
#include <stdexcept>

#include <fmt/core.h>

#include "ulpgauge/model/column_formats.hpp"
#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/number/rational.hpp"
#include "ulpgauge/support/map_vector.hpp"
#include "ulpgauge/support/text.hpp"
#include "ulpgauge/tape/operations.hpp"
#include "ulpgauge/tape/rounded_machine.hpp"

namespace ulpgauge::source {
namespace {

using Row = std::vector<Real>;

constexpr std::size_t least_rows = 32;
constexpr std::size_t most_rows = 1024;

/// Fewer for a long tape. An elementary function costs a message to the parent and back.
std::size_t affordable_rows(const Tape& tape) {
  std::size_t cost = 1;
  for (const Instruction& instruction : tape.code) {
    cost += operation_of(instruction.op).accuracy == Operation::library ? 100U : 1U;
  }
  return std::clamp(400'000 / cost, least_rows, most_rows);
}

/// Random rows. The engine's numbers are fixed by the standard, and its distributions are not.
class HardInputs {
public:
  HardInputs(const Tape& tape, std::vector<Format> formats)
      : formats_(std::move(formats)),
        constants_(
            map_vector(tape.literals, [](const auto& text) { return Rational(text).get_d(); })) {
    constants_.insert(constants_.end(), {0, 1, 2, 0.5});
  }

  /// Rows take turns to be ordinary, of one kind of hard number, and a mixture.
  Row row(std::size_t number) {
    constexpr std::size_t kinds = 7;
    const std::size_t turn = number % (kinds + 3);
    Row values;
    for (const Format& format : formats_) {
      const std::size_t kind = turn < kinds ? turn : below(turn == kinds ? kinds : 4 * kinds);
      const double size = turn > kinds && !values.empty() && below(8) == 0
                              ? values[below(values.size())].to_double()
                              : magnitude(kind, format);
      // Some rows are all positive, for roots and logarithms.
      const bool is_negative = number / (kinds + 3) % 3 != 0 && below(2) == 0;
      values.push_back(round_to(Real(is_negative ? -size : size), format, MPFR_RNDZ));
    }
    return values;
  }

private:
  std::size_t below(std::size_t limit) { return random_() % limit; }
  double fraction() { return std::ldexp(static_cast<double>(random_() >> 11U), -53); }
  double scaled(int least, int most) {
    const int exponent = least + static_cast<int>(below(static_cast<unsigned>(most - least) + 1U));
    return std::ldexp(1 + fraction(), exponent - 1);
  }

  double magnitude(std::size_t kind, const Format& format) {
    const int bottom = format.emin - format.precision;
    switch (kind) {
    case 1: return static_cast<double>(below(9)) / 2;
    case 2: return scaled(-8, 8);
    case 3: return scaled(bottom, format.emax + 1);
    case 4:
      return below(2) == 0 ? scaled(bottom, format.emin + 2) : scaled(format.emax, format.emax + 1);
    case 5: {
      // The tape's constants, and their neighbours, are where its branches turn.
      const double step = std::ldexp(static_cast<double>(below(3)) - 1, 1 - format.precision);
      return std::min(std::abs(constants_[below(constants_.size())]), 0x1p1023) * (1 + step);
    }
    case 6: return 16 * fraction();
    default: return fraction();
    }
  }

  std::vector<Format> formats_;
  std::vector<double> constants_;
  std::mt19937_64 random_; // NOLINT(cert-msc32-c,cert-msc51-cpp)
};

/// Whether machine code may be called on the row, and must then give the tape's bits.
bool is_comparable(const Lifted& lifted, const Row& row, const RoundedMachine& tape,
                   std::optional<RoundedMachine>& termination) {
  if (termination) {
    termination->run(row);
    const Tape& conditions = *lifted.signature.termination;
    if (std::ranges::any_of(conditions.outputs, [&](Node node) {
          return conditions.code[node].rounding != Rounding::exact &&
                 termination->value(node).is_zero();
        })) {
      return false;
    }
  }
  for (Node node = 0; lifted.reads_signs && node < lifted.tape->code.size(); ++node) {
    if (std::isnan(tape.value(node).to_double())) {
      return false;
    }
  }
  return true;
}

[[noreturn]] void refuse(const Lifted& lifted, std::span<const double> inputs,
                         const std::string& difference) {
  std::vector<std::string> row = columns_of(lifted.signature.inputs);
  for (std::size_t k = 0; k < row.size(); ++k) {
    row[k] += '=' + to_hex(Real(inputs[k]));
  }
  throw std::logic_error(fmt::format("{}: the tape of {} differs from its machine code at {}: {}",
                                     lifted.function.place, quote(lifted.function.name),
                                     printable(join(row, ",")), difference));
}

void compare(const Lifted& lifted, const NativeProgram& program, std::span<const Row> rows) {
  const Format& format = lifted.signature.default_format;
  const std::vector<Format> formats =
      column_formats(lifted.signature.inputs, lifted.signature.default_format);
  RoundedMachine tape(*lifted.tape, format);
  std::optional<RoundedMachine> termination;
  if (lifted.signature.termination) {
    termination.emplace(*lifted.signature.termination, format);
  }
  std::vector<double> inputs;
  std::vector<double> expected;
  const auto append = [](std::vector<double>& list, const Row& values) {
    std::ranges::transform(values, std::back_inserter(list),
                           [](const Real& x) { return x.to_double(); });
  };
  for (Row row : rows.first(std::min(rows.size(), affordable_rows(*lifted.tape)))) {
    // An experiment may run the tape in another format than the machine code has.
    for (std::size_t k = 0; k < row.size(); ++k) {
      row[k] = round_to(row[k], formats[k], MPFR_RNDZ);
    }
    tape.run(row);
    if (is_comparable(lifted, row, tape, termination)) {
      append(inputs, row);
      append(expected, tape.outputs());
    }
  }
  const std::size_t out = program.output_count;
  const auto inputs_of = [&](std::size_t row) {
    return std::span(inputs).subspan(row * formats.size());
  };
  std::vector<double> native(expected.size());
  if (const auto stop = program.run(expected.size() / out, inputs, native)) {
    refuse(lifted, inputs_of(stop->sample), "the machine code " + stop->cause);
  }
  for (std::size_t k = 0; k < native.size(); ++k) {
    if (std::bit_cast<std::uint64_t>(native[k]) != std::bit_cast<std::uint64_t>(expected[k]) &&
        !(std::isnan(native[k]) && std::isnan(expected[k]))) {
      refuse(lifted, inputs_of(k / out),
             fmt::format("{} is {:a} on the tape, and {:a} in machine code",
                         printable(columns_of(lifted.signature.outputs)[k % out]), expected[k],
                         native[k]));
    }
  }
}

} // namespace

TapeCheck check_tape(const Lifted& lifted, std::shared_ptr<const NativeProgram> program) {
  HardInputs inputs(*lifted.tape,
                    column_formats(lifted.signature.inputs, lifted.signature.default_format));
  std::vector<Row> rows(affordable_rows(*lifted.tape));
  for (std::size_t k = 0; k < rows.size(); ++k) {
    rows[k] = inputs.row(k);
  }
  compare(lifted, *program, rows);
  return {columns_of(lifted.signature.inputs),
          [lifted, program = std::move(program)](std::span<const Row> more) {
            compare(lifted, *program, more);
          }};
}

} // namespace ulpgauge::source
