#include "ulpgauge/subjects/source/lift/program/graph.hpp"

#include <algorithm>
#include <bit>
#include <cfenv>
#include <cmath>

#include <fmt/core.h>

#include "ulpgauge/subjects/source/lift/program/limits.hpp"
#include "ulpgauge/subjects/source/lift/program/terms.hpp"
#include "ulpgauge/support/error.hpp"

namespace ulpgauge::lifter {
namespace {

/// The result of an operation on known numbers, if it is exact. A loop with a floating-point
/// counter can then be run as a counted one.
std::optional<double> exact_result(Op op, unsigned type, double first, double second) {
  std::feclearexcept(FE_ALL_EXCEPT);
  // Being volatile keeps the arithmetic between the two calls.
  const volatile double a = first;
  const volatile double b = second;
  volatile double result = 0;
  switch (op) {
    // clang-format off
  case Op::convert: result = a; break;
  case Op::neg: result = -a; break;
  case Op::abs: result = std::fabs(a); break;
  case Op::add: result = a + b; break;
  case Op::sub: result = a - b; break;
  case Op::mul: result = a * b; break;
  case Op::div: result = a / b; break;
    // clang-format on
  case Op::floor:
  case Op::trunc: return op == Op::floor ? std::floor(first) : std::trunc(first);
  default: return std::nullopt;
  }
  const bool is_exact = std::fetestexcept(FE_ALL_EXCEPT) == 0;
  const double value = result;
  const bool fits = type == 32 ? decoded(encoded(value, 32), 32) == value : type != 16;
  return is_exact && fits ? std::optional(value) : std::nullopt;
}

bool is_total(Op op) {
  using enum Op;
  constexpr std::array listed{convert, neg, abs,    add,  sub,        mul,   fma,
                              min,     max, select, less, less_equal, equal, is_finite};
  return std::ranges::count(listed, op) != 0;
}

} // namespace

double decoded(std::uint64_t bits, unsigned width) {
  if (width != 16) {
    return width == 64 ? std::bit_cast<double>(bits)
                       : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  }
  const auto exponent = static_cast<int>(bits >> 10U & 31U);
  const auto fraction = static_cast<double>(bits & 1023U);
  double size = exponent == 0 ? fraction * 0x1p-24 : std::ldexp(1024 + fraction, exponent - 25);
  if (exponent == 31) {
    size = fraction == 0 ? HUGE_VAL : std::nan("");
  }
  return bits >> 15U != 0 ? -size : size;
}

std::uint64_t encoded(double value, unsigned width) {
  return width == 64 ? std::bit_cast<std::uint64_t>(value)
                     : std::bit_cast<std::uint32_t>(static_cast<float>(value));
}

Node Graph::append(Operation operation) {
  if (nodes_.size() == most_operations) {
    throw LimitError{"floating-point operations", most_operations};
  }
  operation.place = place;
  nodes_.push_back(std::move(operation));
  return static_cast<Node>(nodes_.size() - 1);
}

Node Graph::intern(const Operation& operation) {
  const auto [entry, is_new] =
      numbers_.try_emplace({operation.op, operation.type, operation.operands, operation.literal});
  if (is_new) {
    entry->second = append(operation);
  }
  return entry->second;
}

Node Graph::input(unsigned type) { return append({.type = type}); }

Node Graph::opaque(unsigned type, std::size_t cause) {
  return append({.type = type, .cause = cause});
}

Node Graph::constant(double value, unsigned type) {
  return bounded(literal(fmt::format("{:a}", value), type, value), value, value);
}

Node Graph::literal(const std::string& text, unsigned type, std::optional<double> known) {
  return intern({.op = Op::constant, .type = type, .literal = text, .known = known});
}

Node Graph::apply(Op op, unsigned type, const std::vector<Node>& operands) {
  const Operation& first = nodes_[operands.front()];
  const Operation& last = nodes_[operands.back()];
  if (op == Op::convert && first.type == type) {
    return operands[0];
  }
  Operation operation{op, type, operands};
  if (first.known && last.known) {
    operation.known = exact_result(op, type, *first.known, *last.known);
  }
  operation.is_total = is_total(op);
  for (const Node operand : operands) {
    operation.is_total = operation.is_total && nodes_[operand].is_total;
    const auto cause = nodes_[operand].cause;
    if (cause && (!operation.cause || *cause < *operation.cause)) {
      operation.cause = cause;
    }
  }
  return intern(operation);
}

Node Graph::bounded(Node node, double least, double most) {
  nodes_[node].least = least;
  nodes_[node].most = most;
  return node;
}

std::size_t Graph::add_cause(const std::string& what, bool is_missing) {
  const auto [entry, is_new] =
      cause_numbers_.try_emplace({what, place.file, place.line}, causes.size());
  if (is_new) {
    causes.push_back({what, place, is_missing});
  }
  return entry->second;
}

void Graph::refuse(const std::string& what) const { throw InputError(text_of(place), what); }

std::string Graph::text_of(Place where) const {
  return files.at(where.file) + (where.line == 0 ? "" : ':' + std::to_string(where.line));
}

} // namespace ulpgauge::lifter
