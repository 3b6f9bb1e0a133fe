// Judges the outputs in someone's own table (docs/check.md), in memory that does not grow with it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "ulpgauge/prove/goal.hpp"
#include "ulpgauge/study/check/mixups.hpp"
#include "ulpgauge/study/check/printing.hpp"
#include "ulpgauge/study/check/reasons.hpp"
#include "ulpgauge/study/check/scan.hpp"
#include "ulpgauge/study/results.hpp"

namespace ulpgauge::check {

/// A row, confirmed in MPFR intervals.
struct RowResult {
  struct Output {
    /// As the table has them, in name, sign and unit.
    std::string column;
    Real computed;
    Interval exact;
  };

  std::uint64_t number = 0;
  DoubleInterval error;
  /// The output, or the term of an error expression, that has this error, and its base.
  std::string term;
  Interval base;
  std::vector<Output> outputs;
  Reason reason = Reason::not_sought;
};

struct Result {
  /// Never `proved`: a proof is about ulpgauge's arithmetic, and the table's is not known.
  ClaimResult claim;
  /// The worst first: the failing rows among those kept or, if none fails, a few that pass.
  std::vector<RowResult> rows;
  std::vector<std::uint64_t> excluded_rows;
  std::vector<std::uint64_t> unresolved_rows;
  std::vector<MixUp> mixups;
  /// Set if the table's lack of digits could explain a failing row.
  std::optional<LostDigits> too_few_digits;
  std::vector<DoubleInterval> box;
  /// Sentences on all of the above that is not in the claim, which has them as its note.
  std::vector<std::string> remarks;
};

/// `inputs` and `outputs` have observed the cells of the rows that were scanned.
Result conclude(RowJudge& judge, const Scanned& scanned, const Digits& inputs,
                const Digits& outputs);

/// A bound that is proved over the table's box, and the kernels whose arithmetic it is about.
struct TableProof {
  Proof proof;
  std::vector<std::string> kernels;
};

/// Empty unless the bound is also of use to this table: above its worst row, and not far above.
std::optional<TableProof> find_table_proof(const Request& request, const Result& result);

} // namespace ulpgauge::check
