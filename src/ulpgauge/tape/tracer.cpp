#include "ulpgauge/tape/tracer.hpp"

#include <stdexcept>
#include <string_view>
#include <utility>

namespace ulpgauge {
namespace {

thread_local TapeBuilder* scoped_builder = nullptr;

/// Our kernels go by the name that includes them, wherever they were built. The rest of our code is
/// nobody's source, and has no name.
std::string_view shown_path(std::string_view file) {
  if (const std::size_t start = file.rfind("ulpgauge/kernels/"); start != std::string_view::npos) {
    return file.substr(start);
  }
  return file.find("src/ulpgauge/") == std::string_view::npos ? file : "";
}

TracedCondition combine(Op op, TracedCondition a, TracedCondition b) {
  TapeBuilder& builder = TraceScope::builder();
  const Rounding first = builder.at(a.node).rounding;
  const Rounding second = builder.at(b.node).rounding;
  if (includes(first, second)) {
    return {builder.apply(op, first, a.node, b.node)};
  }
  // 0 and 1 are numbers of every format, so converting them changes nothing.
  const Node held = includes(second, first) ? a.node : builder.apply(Op::convert, second, a.node);
  return {builder.apply(op, second, held, b.node)};
}

} // namespace

TraceScope::TraceScope(TapeBuilder& builder) : outer_(std::exchange(scoped_builder, &builder)) {}

TraceScope::~TraceScope() { scoped_builder = outer_; }

TapeBuilder& TraceScope::builder() {
  if (scoped_builder == nullptr) {
    throw std::logic_error("a traced scalar is used outside a TraceScope");
  }
  return *scoped_builder;
}

Node detail::record(SourceLine where, Op op, Rounding rounding, Node a, Node b, Node c) {
  TapeBuilder& builder = TraceScope::builder();
  const std::string_view file = shown_path(where.file);
  if (file.empty()) {
    return builder.apply(op, rounding, a, b, c);
  }
  builder.set_origin(file, where.line);
  const Node node = builder.apply(op, rounding, a, b, c);
  builder.set_origin(file, 0);
  return node;
}

Node detail::record_constant(double value, Rounding rounding) {
  return TraceScope::builder().constant(value, rounding);
}

TracedCondition operator!(TracedCondition a) {
  TapeBuilder& builder = TraceScope::builder();
  return combine(Op::sub, {builder.constant(1, builder.at(a.node).rounding)}, a);
}

TracedCondition operator&&(TracedCondition a, TracedCondition b) { return combine(Op::min, a, b); }

TracedCondition operator||(TracedCondition a, TracedCondition b) { return combine(Op::max, a, b); }

} // namespace ulpgauge
