// The SSE and AVX instructions that clang does not write as plain IR.
#include <algorithm>
#include <array>

#include "ulpgauge/subjects/source/lift/program/functions.hpp"

namespace ulpgauge::lifter {
namespace {

/// LLVM's predicates, by x86's. The next sixteen differ only in the exceptions that they raise.
constexpr std::array<unsigned, 16> predicates{1, 4, 5, 8, 14, 11, 10, 7, 9, 12, 13, 0, 6, 3, 2, 15};

class Instruction {
public:
  Instruction(Values& values, const Call& call) : values_(values), call_(call) {
    // llvm.x86.SET.NAME.TYPES
    std::string_view rest = call.name.substr(9);
    rest.remove_prefix(rest.find('.') + 1);
    name_ = rest.substr(0, rest.find('.'));
    is_scalar_ = rest.ends_with(".ss") || rest.ends_with(".sd");
  }

  std::optional<Term> result() {
    if (call_.operands.empty() || call_.name.find(".mask") != std::string_view::npos) {
      return std::nullopt;
    }
    if (name_ == "movmsk") {
      std::vector<Term> signs;
      for (const Term lane : call_.operands[0].lanes) {
        signs.push_back(values_.sign(lane));
      }
      return values_.resize(values_.join(signs), call_.lane_width, false);
    }
    if (name_.starts_with("comi") || name_.starts_with("ucomi")) {
      return scalar_comparison();
    }
    std::vector<Term> lanes;
    for (std::size_t k = 0; k < call_.lane_count; ++k) {
      const auto value = is_scalar_ && k > 0 ? at(0, k) : lane(k);
      if (!value) {
        return std::nullopt;
      }
      lanes.push_back(*value);
    }
    return values_.join(lanes);
  }

private:
  [[nodiscard]] Term at(std::size_t operand, std::size_t k) const {
    return call_.operands.at(operand).lanes.at(k);
  }
  [[nodiscard]] std::uint64_t immediate() const {
    return values_[call_.operands.back().lanes[0]].value;
  }
  Term apply(Op op, Term a, Term b) { return values_.apply(op, call_.lane_width, {a, b}); }
  /// Lanes in 128 bits, which most instructions do not cross.
  [[nodiscard]] std::size_t block() const { return 128 / call_.lane_width; }

  std::optional<Term> scalar_comparison() {
    constexpr std::array<std::string_view, 6> names{"eq", "gt", "ge", "lt", "le", "neq"};
    const auto* const found = std::ranges::find(names, name_.substr(name_.find('i') + 1));
    if (found == names.end()) {
      return std::nullopt;
    }
    const auto predicate = *found == "neq" ? 14 : static_cast<unsigned>(found - names.begin() + 1);
    return values_.resize(values_.compare(predicate, at(0, 0), at(1, 0)), call_.lane_width, false);
  }

  Term dot_product(std::size_t k) {
    const std::size_t start = k - k % block();
    const Term zero = values_.integer(call_.lane_width, 0);
    if ((immediate() >> (k - start) & 1U) == 0) {
      return zero;
    }
    std::vector<Term> terms;
    for (std::size_t j = 0; j < block(); ++j) {
      const bool counts = (immediate() >> (4 + j) & 1U) != 0;
      terms.push_back(counts ? apply(Op::mul, at(0, start + j), at(1, start + j)) : zero);
    }
    const Term low = apply(Op::add, terms[0], terms[1]);
    return block() == 2 ? low : apply(Op::add, low, apply(Op::add, terms[2], terms[3]));
  }

  Term horizontal(std::size_t k) {
    const std::size_t within = k % block();
    const std::size_t operand = within * 2 / block();
    const std::size_t first = k - within + within * 2 % block();
    return apply(name_ == "hadd" ? Op::add : Op::sub, at(operand, first), at(operand, first + 1));
  }

  Term shift(std::size_t k) {
    const IntegerOp right = name_ == "psrli" ? IntegerOp::lshr : IntegerOp::ashr;
    const unsigned width = call_.lane_width;
    if (immediate() >= width && name_ != "psrai") {
      return values_.integer(width, 0);
    }
    const Term count = values_.integer(width, std::min<std::uint64_t>(immediate(), width - 1));
    return values_.arithmetic(name_ == "pslli" ? IntegerOp::shl : right, at(0, k), count);
  }

  std::optional<Term> arithmetic(std::size_t k) {
    // AVX-512 adds an operand, which is 4 for the current rounding.
    if ((name_ == "min" || name_ == "max") && (call_.operands.size() == 2 || immediate() == 4)) {
      const Term first = values_.compare(name_ == "min" ? 4U : 2U, at(0, k), at(1, k));
      return values_.merge(first, at(0, k), at(1, k));
    }
    if (name_ == "hadd" || name_ == "hsub") {
      return horizontal(k);
    }
    if (name_ == "addsub") {
      return apply(k % 2 == 0 ? Op::sub : Op::add, at(0, k), at(1, k));
    }
    if (name_ == "vfmaddsub" && call_.operands.size() == 3) {
      const Term last =
          k % 2 == 0 ? values_.apply(Op::neg, call_.lane_width, {at(2, k)}) : at(2, k);
      return values_.apply(Op::fma, call_.lane_width, {at(0, k), at(1, k), last});
    }
    if (name_ == "dp" || name_ == "dpps" || name_ == "dppd") {
      return dot_product(k);
    }
    if (name_ == "round") {
      constexpr std::array modes{Op::nearbyint, Op::floor, Op::ceil, Op::trunc};
      const Op op = modes.at((immediate() & 4U) != 0 ? 0 : immediate() & 3U);
      return values_.apply(op, call_.lane_width, {at(is_scalar_ ? 1 : 0, k)});
    }
    if (name_.starts_with("rcp") || name_.starts_with("rsqrt")) {
      return values_.opaque(call_.lane_width,
                            "an approximate instruction, whose result depends on the processor");
    }
    return std::nullopt;
  }

  std::optional<Term> lane(std::size_t k) {
    if (name_ == "cmp") {
      const Term holds = values_.compare(predicates.at(immediate() % 16), at(0, k), at(1, k));
      return values_.resize(holds, call_.lane_width, true);
    }
    if (name_.starts_with("blendv")) {
      return values_.merge(values_.sign(at(2, k)), at(1, k), at(0, k));
    }
    if (name_ == "insertps") {
      const Term value = k == (immediate() >> 4U & 3U) ? at(1, immediate() >> 6U) : at(0, k);
      return (immediate() >> k & 1U) != 0 ? values_.integer(32, 0) : value;
    }
    if ((name_ == "pslli" || name_ == "psrli" || name_ == "psrai") &&
        values_.is(at(1, 0), Kind::integer)) {
      return shift(k);
    }
    if (name_ == "vpermilvar" && values_.is(at(1, k), Kind::integer)) {
      const std::uint64_t control = values_[at(1, k)].value >> (block() == 2 ? 1U : 0U);
      return at(0, k - k % block() + control % block());
    }
    return call_.gives_float ? arithmetic(k) : std::nullopt;
  }

  Values& values_;
  const Call& call_;
  std::string_view name_;
  bool is_scalar_ = false;
};

} // namespace

std::optional<Term> call_x86(Values& values, const Call& call) {
  return Instruction(values, call).result();
}

} // namespace ulpgauge::lifter
