#include "ulpgauge/number/affine_form.hpp"

#include <random>

#include "support/harness.hpp"
#include "ulpgauge/number/rational.hpp"

using namespace ulpgauge;

namespace {

/// A form, and the exact number that it must hold.
struct Held {
  AffineForm form;
  Rational number;
};

/// Runs a seeded random program on forms and on exact rationals, and follows the symbols' values.
class Trial {
public:
  Trial(std::uint64_t seed, int scale) : random_(seed), scale_(scale) {}

  /// At an end of its range as often as not, since those are what a form can miss.
  void add_input() {
    const double lo = std::ldexp(4 * fraction() - 2, scale_);
    const double hi = lo + std::ldexp(fraction(), scale_ - static_cast<int>(random_() % 4) * 15);
    const double x = std::array{lo, hi, std::min(lo + (hi - lo) * fraction(), hi)}[random_() % 3];
    keep({AffineForm({lo, hi}), x});
  }

  void add_operation() {
    const Held a = pool_[pool_.size() - 1 - random_() % 2];
    const Held b = pool_[random_() % pool_.size()];
    switch (random_() % 9) {
    case 0: return keep({a.form * b.form, a.number * b.number});
    case 1: return keep({square(b.form), b.number * b.number});
    case 2: return keep({sqrt(square(b.form)), abs(b.number)});
    case 3: return keep({abs(a.form), abs(a.number)});
    case 4: return keep({a.form / b.form, b.number == 0 ? b.number : a.number / b.number});
    case 5: return keep({-a.form, -a.number});
    case 6: return keep({a.form - b.form, a.number - b.number});
    default: return keep({a.form + b.form, a.number + b.number});
    }
  }

  /// Sums much of the pool, which takes more terms than a form has room for.
  void add_sums() {
    for (std::size_t k = 0, count = pool_.size(); k < count; k += 2) {
      keep({pool_.back().form + pool_[k].form, pool_.back().number + pool_[k].number});
    }
  }

  int checked = 0;
  int full = 0;

private:
  double fraction() { return static_cast<double>(random_() >> 11U) * 0x1p-53; }

  /// What the centre and the terms leave of the number, less the term of a symbol with no value.
  [[nodiscard]] Rational rest(const Held& held) const {
    Rational rest = held.number - held.form.centre();
    for (const auto [coefficient, symbol] : held.form.terms()) {
      rest -= symbol < symbols_.size() ? Rational(coefficient * symbols_[symbol]) : Rational(0);
    }
    return rest;
  }

  void keep(Held held) {
    const DoubleInterval range = held.form.range();
    if (!range.is_finite() || mpz_sizeinbase(held.number.get_den_mpz_t(), 2) > 3000) {
      return;
    }
    BOOST_REQUIRE((range.lo <= held.number && held.number <= range.hi));
    BOOST_REQUIRE((abs(rest(held)) <= held.form.radius()));
    ++checked;
    full += held.form.terms().size() == AffineForm::capacity ? 1 : 0;
    if (held.form.radius() > 0 && random_() % 4 != 0) {
      held.form.name_remainder(static_cast<AffineForm::Symbol>(symbols_.size()));
      symbols_.emplace_back(rest(held) / held.form.terms().back().coefficient);
      BOOST_REQUIRE((abs(symbols_.back()) <= 1));
    }
    pool_.push_back(held);
  }

  std::mt19937_64 random_;
  int scale_;
  std::vector<Rational> symbols_;
  std::vector<Held> pool_;
};

AffineForm variable(DoubleInterval range, AffineForm::Symbol symbol) {
  AffineForm form(range);
  form.name_remainder(symbol);
  return form;
}

} // namespace

BOOST_AUTO_TEST_SUITE(affine_forms)

BOOST_AUTO_TEST_CASE(results_hold_the_exact_rationals_at_every_scale) {
  int checked = 0;
  int full = 0;
  for (std::uint64_t seed = 0; seed < 160; ++seed) {
    BOOST_TEST_INFO_SCOPE("seed " << seed);
    Trial trial(seed, std::array{0, 0, 0, 30, 510, 1021, -520, -1060}[seed % 8]);
    for (int k = 0; k < 100; ++k) {
      k < 2 || k % 4 == 0 ? trial.add_input() : trial.add_operation();
    }
    trial.add_sums();
    checked += trial.checked;
    full += trial.full;
  }
  BOOST_TEST(checked > 10'000);
  BOOST_TEST(full > 100);
}

BOOST_AUTO_TEST_CASE(what_is_shared_cancels_to_second_order) {
  const double width = 0x1p-10;
  const AffineForm x = variable({1, 1 + width}, 0);
  const AffineForm one({1, 1});
  // NOLINTNEXTLINE(misc-redundant-expression)
  for (const AffineForm& zero : {(x + one) - x - one, x / x - one, sqrt(x * x) - x, abs(-x) - x,
                                 square(x + one) - square(x) - x - x - one}) {
    BOOST_TEST(zero.range().contains_zero());
    BOOST_TEST(zero.range().magnitude() < width * width);
  }
}

BOOST_AUTO_TEST_CASE(a_rotation_does_not_widen_what_it_turns) {
  AffineForm x = variable({-1, 1}, 0);
  AffineForm y = variable({-1, 1}, 1);
  const AffineForm c({0.6, 0.6});
  const AffineForm s({0.8, 0.8});
  for (AffineForm::Symbol symbol = 2; symbol < 400; symbol += 2) {
    y = std::exchange(x, c * x - s * y) * s + c * y;
    x.name_remainder(symbol);
    y.name_remainder(symbol + 1);
  }
  BOOST_TEST(x.range().magnitude() < 1.42);
}

BOOST_AUTO_TEST_CASE(a_result_that_may_not_exist_says_nothing) {
  const AffineForm x = variable({-1, 1}, 0);
  const AffineForm huge = variable({1e308, 1.7e308}, 1);
  for (const AffineForm& form :
       // NOLINTNEXTLINE(misc-redundant-expression)
       {x / x, sqrt(x), huge + huge, square(huge), (x / x) * AffineForm()}) {
    BOOST_TEST(!form.range().is_finite());
  }
}

BOOST_AUTO_TEST_SUITE_END()
