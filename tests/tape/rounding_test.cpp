// Tapes whose instructions have formats of their own, against native floats and doubles.
#include "ulpgauge/tape/rounding.hpp"

#include "reference/vector/containment.hpp"
#include "support/harness.hpp"
#include "ulpgauge/kernels/scalar.hpp"
#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/prove/coq/syntax.hpp"
#include "ulpgauge/prove/gappa.hpp"
#include "ulpgauge/reference/interval_machine.hpp"
#include "ulpgauge/subjects/fpcore/core.hpp"
#include "ulpgauge/tape/tracer.hpp"

using namespace ulpgauge;
using testing::contains;

namespace {

constexpr Rounding in_float = fixed_rounding(Format::binary32());
constexpr Rounding in_double = fixed_rounding(Format::binary64());
constexpr Format binary16{11, -14, 15, true};

/// A function of Ts that has a float and a double in it.
template <class T, class Float, class Double> std::vector<T> mixed(const std::vector<T>& x) {
  const Float a = static_cast<Float>(x[0]) * static_cast<Float>(x[1]) + static_cast<Float>(0.1);
  const Double b = static_cast<Double>(a) / static_cast<Double>(x[2]) - static_cast<Double>(x[0]);
  const Float c = select(a < Float(1) && x[1] < x[2], sqrt(abs(a)), -static_cast<Float>(b));
  return {static_cast<T>(b) + x[1], static_cast<T>(c) * x[2],
          static_cast<T>(select(is_finite(a), fma(b, b, static_cast<Double>(c)), Double(3)))};
}

template <class T> void check_against_native(const Format& format) {
  const Tape tape = trace(3, mixed<Traced, BasicTraced<in_float>, BasicTraced<in_double>>);
  lanes::Random random(1);
  IntervalMachine machine(tape, format);
  for (const lanes::Inputs kind : lanes::all_inputs) {
    const Block block = block_of(kind, 3, format, random);
    std::vector<Real> sample;
    for (std::size_t lane = 0; lane < block.size(); ++lane) {
      block.get(lane, sample);
      machine.load(sample);
      const auto at = [&](std::size_t k) { return static_cast<T>(block.column(k)[lane]); };
      const std::vector<T> native = mixed<T, float, double>({at(0), at(1), at(2)});
      for (std::size_t k = 0; k < native.size(); ++k) {
        BOOST_TEST(to_hex(machine.point(tape.outputs[k])) == to_hex(Real(native[k])));
      }
    }
    // Lanes may decline, as for a condition in doubles that picks between floats.
    lanes::check_bits(tape, format, block);
  }
}

/// x + y, rounded once.
Tape sum_in(Rounding rounding) {
  TapeBuilder builder;
  const std::vector<Node> x = builder.inputs(2);
  return builder.finish(std::array{builder.apply(Op::add, rounding, x[0], x[1])});
}

Kernel kernel_of(Tape tape) {
  Kernel kernel{{.name = "k",
                 .inputs = {scalar_group("x"), scalar_group("y")},
                 .outputs = {scalar_group("out")}}};
  kernel.define(std::move(tape));
  return kernel;
}

const std::vector<DoubleInterval> box(2, {1, 2});

} // namespace

BOOST_AUTO_TEST_SUITE(fixed_formats)

BOOST_AUTO_TEST_CASE(a_fixed_format_does_not_follow_the_subject) {
  for (const Format& format :
       {Format::binary32(), Format::binary64(), Format::mpfr(53), binary16,
        Format::mpfr(4096).wide(), Format{2, 0, 0, true}, Format{54, 50, 60, true}}) {
    BOOST_TEST(is_fixed(fixed_rounding(format)));
    BOOST_TEST((format_of(fixed_rounding(format), Format::mpfr(9)) == format));
  }
  BOOST_TEST((includes(in_double, in_float) && includes(Rounding::wide, in_double)));
  BOOST_TEST((!includes(in_float, in_double) && !includes(Rounding::subject, in_float)));
  BOOST_TEST((!includes(in_double, Rounding::subject) && !includes(in_double, Rounding::exact)));
  BOOST_TEST(!includes(Rounding::wide, fixed_rounding(Format::mpfr(54))));
  BOOST_TEST(!includes(fixed_rounding({8, -126, 127, true}), fixed_rounding(binary16)));
}

BOOST_AUTO_TEST_CASE(a_mixed_function_has_the_bits_of_native_code) {
  check_against_native<float>(Format::binary32());
  check_against_native<double>(Format::binary64());
}

BOOST_AUTO_TEST_CASE(lanes_run_floats_and_doubles_together) {
  using Float = BasicTraced<in_float>;
  const Tape tape = trace(2, [](const std::vector<Traced>& x) {
    return std::array{Traced(Float(x[0]) * Float(x[1]) + Float(0.1)) * x[0] - x[1]};
  });
  lanes::Random random(2);
  for (const lanes::Inputs kind : lanes::all_inputs) {
    const Block block = block_of(kind, 2, Format::binary64(), random);
    BOOST_TEST(lanes::check_bits(tape, Format::binary64(), block) ==
               block_lanes * vector_targets().size());
  }
}

BOOST_AUTO_TEST_CASE(wider_operands_are_rounded_once) {
  // Rounded to a float first, x would be 1; rounded to a double first, the sum would be a tie.
  const std::array<Real, 2> x{1 + 0x1p-24, 0x1p-80};
  BOOST_TEST((KernelSubject(sum_in(in_float)).run(x, Format::binary64())[0] == 1 + 0x1p-23));
  lanes::Random random(3);
  const Block block = block_of(lanes::Inputs::ordinary, 2, Format::binary64(), random);
  for (const Format& format : {Format::binary32(), binary16, Format::mpfr(60)}) {
    BOOST_TEST(lanes::check_bits(sum_in(fixed_rounding(format)), Format::binary64(), block) == 0U);
  }
}

BOOST_AUTO_TEST_CASE(the_builder_refuses_a_value_that_its_format_may_not_hold) {
  TapeBuilder builder;
  const Node x = builder.input();
  const Node narrow = builder.apply(Op::convert, in_float, x);
  const Node exact = builder.apply(Op::convert, Rounding::exact, x);
  BOOST_CHECK_THROW(builder.apply(Op::neg, in_float, x), std::logic_error);
  BOOST_CHECK_THROW(builder.apply(Op::max, Rounding::subject, x, narrow), std::logic_error);
  BOOST_CHECK_THROW(builder.apply(Op::select, in_float, narrow, narrow, x), std::logic_error);
  BOOST_CHECK_THROW(builder.apply(Op::convert, in_double, exact), std::logic_error);
  BOOST_CHECK_THROW(builder.apply(Op::tiny, in_float), std::logic_error);
}

BOOST_AUTO_TEST_CASE(exports_state_the_format_and_coq_declines) {
  const Kernel kernel = kernel_of(sum_in(fixed_rounding(binary16)));
  BOOST_TEST(contains(fpcore::export_cores(kernel, Format::binary64(), box),
                      "(! :precision (float 5 16) (+ "));
  BOOST_TEST(contains(gappa_script(kernel, Format::binary64(), box), "= float<11,-24,ne>(x"));
  BOOST_TEST(!coq::expressions(kernel.subject.tape()));
  const Kernel lopsided = kernel_of(sum_in(fixed_rounding({3, -3, 5, true})));
  BOOST_CHECK_THROW(fpcore::export_cores(lopsided, Format::binary64(), box), InputError);
}

BOOST_AUTO_TEST_CASE(an_exported_constant_keeps_its_own_precision) {
  const std::string text =
      "(FPCore (x y) :precision binary32 (let ([c 0.1]) (! :precision binary64 (+ c x))))";
  const Kernel kernel = fpcore::parse_cores(text, "f")[0].kernel;
  const auto back = fpcore::parse_cores(fpcore::export_cores(kernel, Format::binary32(), box), "f");
  const std::array<Real, 2> x{1, 1};
  BOOST_TEST((back[0].kernel.subject.run(x, Format::binary32())[0] == double{0.1F} + 1));
}

BOOST_AUTO_TEST_SUITE_END()
