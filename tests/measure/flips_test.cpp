#include "ulpgauge/measure/flips.hpp"

#include <cmath>
#include <random>

#include "measure/search/problems.hpp"

using namespace ulpgauge;
using namespace ulpgauge::testing;

BOOST_AUTO_TEST_SUITE(flips)

namespace {

constexpr std::array<std::size_t, 1> only_output{0};

std::string without_place(const std::string& flip) { return flip.substr(0, flip.find(" at ")); }

/// `body` takes p = x * y, which is near a whole number. A double holds the product of two floats,
/// so `piece` in floats and in doubles says whether it flips.
template <class Body, class Piece>
void check_flips(const std::string& name, Body body, Piece piece) {
  const Kernel kernel =
      kernel_of({vector_group("x", "01")}, [&](const auto& x) { return body(x[0] * x[1]); });
  const std::array criteria{compile_criterion(kernel, {.stable_branches = true})};
  ErrorEvaluator evaluator(kernel, Format::binary32(), criteria);
  std::mt19937 random(1);
  int flips = 0;
  for (int k = 0; k < 400; ++k) {
    const float x = 1 + static_cast<float>(random() % 1000) / 997;
    const float y = static_cast<float>(2 + random() % 5) / x;
    const bool does_flip = piece(static_cast<double>(x * y)) != piece(double{x} * y);
    flips += does_flip ? 1 : 0;
    const std::vector<Real> inputs{x, y};
    BOOST_TEST(without_place(flip_at(kernel.subject.tape(), only_output, Format::binary32(),
                                     inputs)) == (does_flip ? name : ""));
    BOOST_TEST((evaluator.confirm(inputs, 0).status ==
                (does_flip ? SampleStatus::excluded : SampleStatus::counted)));
  }
  BOOST_TEST(flips > 10, name);
}

} // namespace

BOOST_AUTO_TEST_CASE(a_sample_is_left_out_just_where_it_flips) {
  const auto is_below = [](double p) { return p < 3; };
  check_flips(
      "less", [](Traced p) { return select(p < 3, p, -p); }, is_below);
  check_flips(
      "copysign", [](Traced p) { return copysign(p, p - 3); }, is_below);
  check_flips(
      "atan2", [](Traced p) { return atan2(p - 3, -p) + atan2(p - 4, p); }, is_below);
  check_flips(
      "floor", [](Traced p) { return floor(p) + p; }, [](double p) { return std::floor(p); });
  check_flips(
      "fmod", [](Traced p) { return fmod(p, Traced(2)); },
      [](double p) { return std::floor(p / 2); });
  // A flip in the arm that is not taken does not count, nor does a value that is missing there.
  const auto nested = [](Traced p) {
    return select(p < 3.5, select(p < 3 || p < 1, p, -p),
                  select(sqrt(p - 3.5) < 9 && p < 2, p, -p));
  };
  check_flips("less", nested, is_below);
}

BOOST_AUTO_TEST_CASE(an_overflow_is_not_left_out_as_a_flip) {
  const Kernel kernel =
      kernel_of({vector_group("x", "01")}, [](const auto& x) { return floor(x[0] * x[1]); });
  const std::array criteria{compile_criterion(kernel, {.stable_branches = true})};
  const SampleError error = ErrorEvaluator(kernel, Format::binary32(), criteria)
                                .confirm(std::vector<Real>{0x1p100, 0x1p100}, 0);
  BOOST_TEST((error.status == SampleStatus::counted && error.lo == infinity));
}

BOOST_AUTO_TEST_CASE(only_a_rounded_operand_can_flip) {
  const auto first_in = [](auto body) {
    return without_place(
        first_rounded_jump(kernel_of({vector_group("x", "01")}, body).subject.tape(), only_output,
                           Format::binary32()));
  };
  BOOST_TEST(first_in([](const auto& x) { return select(abs(x[0]) < 0.5, x[1], x[0]); }) == "");
  BOOST_TEST(first_in([](const auto& x) { return select(x[0] < 0.1, x[1], x[0]); }) == "less");
  BOOST_TEST(first_in([](const auto& x) { return floor(x[0] + x[1]); }) == "floor");
}

BOOST_AUTO_TEST_SUITE_END()
