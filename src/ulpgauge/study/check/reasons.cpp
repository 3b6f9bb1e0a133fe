#include "ulpgauge/study/check/reasons.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <tuple>

#include "ulpgauge/model/column_formats.hpp"
#include "ulpgauge/number/rounded.hpp"
#include "ulpgauge/study/check/samples.hpp"

namespace ulpgauge::check {
namespace {

constexpr int far_exponent = 1 << 20;

/// The name and the explanation of each Reason.
constexpr std::array<std::pair<std::string_view, std::string_view>, 11> wordings{{
    {},
    {"overflow", "a value inside the formula is too large for the format; scale the inputs"},
    {"underflow", "a value inside the formula is too small for the format; scale the inputs"},
    {"flushing",
     "the outputs are those of code that takes subnormal numbers for zero, as a program "
     "that is linked with -ffast-math does. Turn that off, or add a term such as "
     "tiny / eps to the base"},
    {"conditioning", "one ulp in the inputs moves the exact result about as far; no formula does "
                     "much better without more precision"},
    {"conditioning of the formula",
     "its terms cancel, and it loses more digits than the problem must"},
    {"textbook formula", "the kernel's _naive twin fails here too, and the stable form does not"},
    {"non-unit quaternion", "ulpgauge normalises it first. If the code assumes unit length, give "
                            "it the inputs of sample --unit-inputs"},
    {"unexplained", "ulpgauge's own formula does far better here. The code may use one that "
                    "magnifies its rounding, or be wrong; a table cannot show which"},
    {"printing", "the digits that the table lacks could account for it"},
    {"cut short",
     "the file seems to end inside this row's last number, so the code may not be to blame"},
}};

Format finer_than(const Format& format) {
  return {2 * format.precision + 64, -far_exponent, far_exponent, true};
}

/// An opaque subject can be slow to emulate, so it is tried only on a row with a very small number.
bool is_worth_flushing(const KernelSubject& formula, const Format& format,
                       std::span<const Real> cells) {
  const auto is_small = [&](const Real& cell) {
    return cell.is_finite() && !cell.is_zero() && cell.binade() < format.emin / 4;
  };
  return formula.has_tape() ||
         (formula.runs_in(format.flushing()) && formula.runs_in(format.gradual()) &&
          std::ranges::any_of(cells, is_small));
}

/// Judges other outputs on the inputs of one row.
class Substitution {
public:
  Substitution(RowJudge& judge, std::span<const Real> cells)
      : judge_(&judge), inputs_(judge.arrangement()(cells)),
        outputs_(inputs_.begin() + std::ptrdiff_t(judge.input_count()), inputs_.end()) {
    inputs_.resize(judge.input_count());
  }

  double error_of(const Kernel& kernel, const Format& format) {
    return error_of(kernel.subject.run(inputs_, format));
  }

  /// Overflow or underflow, if the formula meets one when it is run in `format`.
  std::optional<Reason> range_fault_in(const Format& format) {
    mpfr_flags_clear(MPFR_FLAGS_OVERFLOW | MPFR_FLAGS_UNDERFLOW);
    std::ignore = judge_->request().kernel->subject.run(inputs_, format);
    if (mpfr_overflow_p() != 0) {
      return Reason::overflow;
    }
    return mpfr_underflow_p() != 0 ? std::optional(Reason::underflow) : std::nullopt;
  }

  /// The sum of what one ulp in each input does, in twice the precision and any range.
  double sensitivity() {
    const Request& request = judge_->request();
    const Format fine = finer_than(widest_format(request.kernel->inputs, request.format));
    double sum = 0;
    std::size_t column = 0;
    for (const Group& group : request.kernel->inputs) {
      for (std::size_t k = 0; k < group.columns.size(); ++k, ++column) {
        if (group.role != Role::count && !inputs_[column].is_zero()) {
          std::vector<Real> moved = inputs_;
          moved[column] = round_to(moved[column], group.format.value_or(request.format));
          mpfr_nextabove(moved[column].get());
          sum += error_of(request.kernel->subject.run(moved, fine));
        }
      }
    }
    return sum;
  }

  /// The row's error once its outputs are rid of what flushing does to those of the formula.
  double error_without_flushing() {
    const Request& request = judge_->request();
    const KernelSubject& formula = request.kernel->subject;
    const std::vector<Real> flushing = formula.run(inputs_, request.format.flushing());
    std::vector<Real> mended = formula.run(inputs_, request.format.gradual());
    const Format fine = finer_than(widest_format(output_formats(*request.kernel, request.format)));
    for (std::size_t k = 0; k < outputs_.size(); ++k) {
      if (outputs_[k] != flushing[k] && !(outputs_[k].is_nan() && flushing[k].is_nan())) {
        const Real rest = rounded(fine, mpfr_sub, outputs_[k], flushing[k]);
        mended[k] = rounded(fine, mpfr_add, mended[k], rest);
      }
    }
    return error_of(mended);
  }

  /// Whether code that takes its quaternions for unit ones could be off by `error`.
  bool could_be_for_length(double error) {
    const Request& request = judge_->request();
    std::vector<Real> unit = inputs_;
    const double excess = normalise_quaternions(*request.kernel, request.format, unit);
    const double excess_ulps = std::ldexp(excess, request.format.precision - 1);
    // A kernel that does not normalise, such as a product, gives other outputs for `unit`.
    return excess_ulps > 8 && error < 16 * excess_ulps &&
           error_of(request.kernel->subject.run(unit, request.format)) < error / 2;
  }

private:
  double error_of(const std::vector<Real>& outputs) {
    std::vector<Real> row = inputs_;
    row.insert(row.end(), outputs.begin(), outputs.end());
    return judge_->arranged(row).lo;
  }

  RowJudge* judge_;
  std::vector<Real> inputs_;
  /// Empty if they are the formula's own.
  std::vector<Real> outputs_;
};

/// Whether so little is left of an error, once a cause is taken away, that this was its cause.
bool is_mostly_gone(double error, double rest, double limit) {
  return rest < error / 2 && rest <= std::max(limit, error / 8);
}

} // namespace

std::string_view explanation_of(Reason reason) {
  return wordings.at(static_cast<std::size_t>(reason)).second;
}

std::string_view name_of(Reason reason) {
  return wordings.at(static_cast<std::size_t>(reason)).first;
}

Reason find_reason(RowJudge& judge, std::span<const Real> cells, double error) {
  const Kernel& kernel = *judge.request().kernel;
  const Format& format = judge.request().format;
  const double limit = *judge.request().criterion.limit;
  // Two evaluations that suffer alike can still differ widely, by the luck of their roundings.
  const double alike = std::min(error, std::ldexp(1.0, format.precision - 1)) / 32;
  const auto fails_alike = [&](double other) { return other > limit && other >= alike; };

  Substitution row(judge, cells);
  if (is_worth_flushing(kernel.subject, format, cells) &&
      is_mostly_gone(error, row.error_without_flushing(), limit)) {
    return Reason::flushing;
  }
  const double own = row.error_of(kernel, format);
  if (!fails_alike(own)) {
    if (row.could_be_for_length(error)) {
      return Reason::not_unit;
    }
    for (const Kernel& other : judge.request().catalog) {
      if (other.stable_twin == kernel.name && fails_alike(row.error_of(other, format))) {
        return Reason::textbook_formula;
      }
    }
    const bool is_finite =
        std::all_of(cells.begin(), cells.end(), [](const Real& cell) { return cell.is_finite(); });
    return kernel.is_on_tapes() && is_finite && row.sensitivity() >= error / 2
               ? Reason::conditioning
               : Reason::unexplained;
  }
  const auto is_mended_in = [&](int emin, int emax) {
    const double lifted =
        row.error_of(kernel, {format.precision, emin, emax, true, format.flushes});
    return lifted <= limit || lifted < own / 1024;
  };
  if (is_mended_in(-far_exponent, far_exponent)) {
    return is_mended_in(-far_exponent, format.emax) ? Reason::underflow : Reason::overflow;
  }
  // An exponential can leave any range. That is the cause if no bit of the result is right.
  if (kernel.is_on_tapes() && own >= std::ldexp(1.0, format.precision - 2)) {
    if (const auto fault =
            row.range_fault_in({format.precision, -far_exponent, far_exponent, true})) {
      return *fault;
    }
  }
  return !kernel.is_on_tapes() || row.sensitivity() >= alike ? Reason::conditioning
                                                             : Reason::cancellation;
}

} // namespace ulpgauge::check
