#include "ulpgauge/run/check_table.hpp"

#include "ulpgauge/model/column_formats.hpp"
#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/support/error.hpp"

namespace ulpgauge::check {
namespace {

/// One pass over a table, or over a table of inputs and one of outputs in step.
class TableCheck {
public:
  TableCheck(const Request& request, TableReader& table, TableReader* outputs)
      : judge_(request), scan_(judge_), table_(&table), outputs_(outputs),
        columns_(row_columns(request)),
        input_digits_(widest_format(request.kernel->inputs, request.format)),
        output_digits_(widest_format(output_formats(*request.kernel, request.format))) {}

  Result run() {
    if (scan_.takes_doubles()) {
      scan_rows<double>();
    } else {
      scan_rows<Real>();
    }
    Scanned scanned = scan_.finish();
    if (table_->seems_cut() || (outputs_ != nullptr && outputs_->seems_cut())) {
      scanned.cut_row = table_->row_number();
    }
    Result result = conclude(judge_, scanned, input_digits_, output_digits_);
    result.table_notes = table_->notes() + (outputs_ != nullptr ? outputs_->notes() : "");
    result.claim.note.insert(0, result.table_notes);
    if (has_extra_bits_) {
      result.remarks.push_back(
          "The table's numbers have more bits than " + columns_.back().format.name() +
          ", and were rounded to it. If the code is binary64, give --format binary64.");
    }
    return result;
  }

private:
  template <class Number> void scan_rows() {
    std::vector<Number> row;
    std::vector<Number> more;
    while (table_->next(row)) {
      row.resize(outputs_ != nullptr ? judge_.input_count() : columns_.size());
      if (outputs_ != nullptr) {
        if (!outputs_->next(more)) {
          throw InputError(table_->place(), "the table of outputs has no row for this one");
        }
        row.insert(row.end(), more.begin(), more.end());
      }
      observe_digits();
      try {
        scan_.add(row);
      } catch (const InputError& error) {
        // Kernels on tapes are measured a block at a time, so the row at fault is not known.
        throw InputError(judge_.request().kernel->is_on_tapes() ? "" : table_->place(),
                         error.what());
      }
    }
    if (outputs_ != nullptr && outputs_->next(more)) {
      throw InputError(outputs_->place(), "the table of inputs has no row for this one");
    }
  }

  void observe_digits() {
    const std::size_t inputs = judge_.input_count();
    for (std::size_t c = 0; c < columns_.size(); ++c) {
      Digits& digits = c < inputs ? input_digits_ : output_digits_;
      if (!digits.suffice() && !columns_[c].is_count) {
        digits.observe(text(c));
      }
    }
    const Format& format = columns_.back().format;
    if (table_->row_number() <= first_rows_kept &&
        format.precision < Format::binary64().precision) {
      const std::string_view last = text(columns_.size() - 1);
      Digits own(Format::binary64());
      own.observe(last);
      has_extra_bits_ =
          has_extra_bits_ || (own.suffice() && last.find_first_of("nN") == std::string_view::npos &&
                              parse_number(last, format) != parse_number(last, Format::binary64()));
    }
  }

  [[nodiscard]] std::string_view text(std::size_t column) const {
    return outputs_ != nullptr && column >= judge_.input_count()
               ? outputs_->text(column - judge_.input_count())
               : table_->text(column);
  }

  RowJudge judge_;
  Scan scan_;
  TableReader* table_;
  TableReader* outputs_;
  std::vector<TableColumn> columns_;
  Digits input_digits_;
  Digits output_digits_;
  bool has_extra_bits_ = false;
};

} // namespace

std::vector<TableColumn> output_columns(const Request& request) {
  std::vector<TableColumn> columns = table_columns(request.kernel->outputs, request.format);
  const std::vector<Format> formats = output_formats(*request.kernel, request.format);
  for (std::size_t k = 0; k < columns.size(); ++k) {
    columns[k].format = formats[k];
    columns[k].any_value = true;
  }
  return columns;
}

std::vector<TableColumn> row_columns(const Request& request) {
  std::vector<TableColumn> columns = table_columns(request.kernel->inputs, request.format);
  if (!request.own_outputs) {
    const std::vector<TableColumn> outputs = output_columns(request);
    columns.insert(columns.end(), outputs.begin(), outputs.end());
  }
  return columns;
}

Result check_table(const Request& request, TableReader& table, TableReader* outputs) {
  return TableCheck(request, table, outputs).run();
}

} // namespace ulpgauge::check
