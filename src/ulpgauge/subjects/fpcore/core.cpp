#include "ulpgauge/subjects/fpcore/core.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "ulpgauge/io/files.hpp"
#include "ulpgauge/reference/interval_machine.hpp"
#include "ulpgauge/subjects/fpcore/translator.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::fpcore {
namespace {

constexpr std::size_t max_arguments = 256;

/// Finds the box in a precondition: those of its conjuncts that compare an argument to a constant.
class BoxReader {
public:
  BoxReader(const Tape& condition, const Format& format)
      : tape_(&condition), machine_(condition, format), varies_(condition.code.size()) {
    for (std::size_t n = 0; n < varies_.size(); ++n) {
      const Instruction& instruction = condition.code[n];
      varies_[n] = instruction.op == Op::input;
      for (std::size_t k = 0; k < arity(instruction.op); ++k) {
        varies_[n] = varies_[n] || varies_[instruction.operands[k]];
      }
    }
    machine_.load(std::vector<Real>(condition.input_count));
    machine_.enclose();
  }

  /// Gives whether the box is the whole of the condition.
  bool narrow(std::vector<DoubleInterval>& box) const {
    bool is_whole = true;
    std::vector<bool> is_conjunct(varies_.size());
    is_conjunct[tape_->outputs[0]] = true;
    for (std::size_t n = is_conjunct.size(); n-- > 0;) {
      const Instruction& instruction = tape_->code[n];
      if (is_conjunct[n] && instruction.op == Op::min) {
        is_conjunct[instruction.operands[0]] = true;
        is_conjunct[instruction.operands[1]] = true;
      } else if (is_conjunct[n] && !narrow(instruction, box)) {
        is_whole = false;
      }
    }
    return is_whole;
  }

private:
  bool narrow(const Instruction& comparison, std::vector<DoubleInterval>& box) const {
    const Op op = comparison.op;
    if (op != Op::less && op != Op::less_equal && op != Op::equal) {
      return false;
    }
    const bool is_on_left = varies_[comparison.operands[0]];
    const Instruction& argument = tape_->code[comparison.operands[is_on_left ? 0 : 1]];
    const Node other = comparison.operands[is_on_left ? 1 : 0];
    const Interval& limit = machine_.enclosure(other);
    if (argument.op != Op::input || varies_[other] || !limit.is_bounded()) {
      return false;
    }
    DoubleInterval& range = box[argument.index];
    if (is_on_left || op == Op::equal) {
      range.hi = std::min(range.hi, last_double(limit.upper(), op == Op::less));
    }
    if (!is_on_left || op == Op::equal) {
      range.lo = std::max(range.lo, 0 - last_double(-limit.lower(), op == Op::less));
    }
    return true;
  }

  /// The largest double that is at most `limit`, or below it.
  static double last_double(const Real& limit, bool is_strict) {
    const double x = limit.to_double(MPFR_RNDD);
    return is_strict && limit == x ? std::nextafter(x, -infinity) : x;
  }

  const Tape* tape_;
  IntervalMachine machine_;
  std::vector<bool> varies_;
};

void translate(const Datum& arguments, const Annotated& rest, std::size_t& literal_bytes,
               Core& core) {
  const Format format = rest.format().value_or(Format::binary64());
  if (format.emax > Format::binary64().emax) {
    throw Unsupported{"an exponent range wider than binary64's"};
  }
  Translator translator(arguments.items, format, literal_bytes);
  core.kernel = {{.name = core.name,
                  .summary = "An FPCore formula",
                  .conventions = "Literals are real numbers, so their rounding counts.",
                  .default_format = format,
                  .outputs = {scalar_group("out")}}};
  for (const Datum& argument : arguments.items) {
    core.kernel.inputs.push_back(scalar_group(argument.text));
  }
  core.kernel.define(translator.body(*rest.body));
  core.box.resize(arguments.items.size(), DoubleInterval::whole());
  if (const Datum* pre = rest.find(":pre")) {
    Tape condition = translator.precondition(*pre);
    const PrecisionScope precision(256);
    if (!BoxReader(condition, format).narrow(core.box)) {
      core.condition = std::move(condition);
    }
  }
}

Core read_core(const Datum& form, std::size_t number, std::size_t& literal_bytes) {
  if (form.items.empty() || !form.items[0].is("FPCore")) {
    throw Malformed(form, "(FPCore (ARGUMENTS) PROPERTIES EXPRESSION) is expected here");
  }
  const bool has_identifier = form.items.size() > 1 && form.items[1].kind == Datum::Kind::atom;
  const std::size_t at = has_identifier ? 2 : 1;
  if (at >= form.items.size() || !form.items[at].is_list()) {
    throw Malformed(form, "the core has no list of arguments");
  }
  if (form.items[at].items.size() > max_arguments) {
    throw Malformed(form.items[at], fmt::format("a core has at most {} arguments", max_arguments));
  }
  const Annotated rest(form, at + 1);
  Core core{.name = has_identifier ? form.items[1].text : fmt::format("core {}", number)};
  if (const Datum* name = rest.find(":name"); name != nullptr && !name->is_list()) {
    core.name = name->text;
  }
  try {
    translate(form.items[at], rest, literal_bytes, core);
  } catch (const Unsupported& unsupported) {
    core.unsupported = unsupported.feature;
  }
  return core;
}

} // namespace

std::vector<Core> parse_cores(std::string_view text, const std::string& file) {
  std::vector<Core> cores;
  try {
    std::size_t literal_bytes = 0;
    for (const Datum& form : read_data(text)) {
      cores.push_back(read_core(form, cores.size() + 1, literal_bytes));
      cores.back().place = fmt::format("{}:{}", printable(file), form.line);
    }
  } catch (const Malformed& fault) {
    throw InputError(fmt::format("{}:{}:{}", printable(file), fault.line, fault.column),
                     fault.cause);
  }
  if (cores.empty()) {
    throw InputError(printable(file), "the file has no core");
  }
  return cores;
}

std::vector<Core> read_cores(const std::filesystem::path& path) {
  return parse_cores(read_file(path, max_file_bytes), path.string());
}

const Core& find_core(std::span<const Core> cores, const std::string& name) {
  std::vector<std::string> names;
  for (const Core& core : cores) {
    if (core.name == name) {
      return core;
    }
    names.push_back(printable(core.name));
  }
  throw InputError(unknown_name("core", name, names));
}

} // namespace ulpgauge::fpcore
