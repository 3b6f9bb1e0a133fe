// Reports each test case to Meson in the Test Anything Protocol, so that skips show as skips.
#include <iostream>

#include <boost/test/results_collector.hpp>
#include <boost/test/unit_test.hpp>

namespace {

namespace unit = boost::unit_test;

class TapReporter final : public unit::test_observer {
public:
  /// Boost's own observer at 0 must start first, and its collector of results, at 3, finish first.
  int priority() override { return 1; }

  void test_unit_finish(const unit::test_unit& test, unsigned long /*microseconds*/) override {
    report(test, unit::results_collector.results(test.p_id).passed() ? "ok" : "not ok", "");
  }
  void test_unit_skipped(const unit::test_unit& test, unit::const_string reason) override {
    report(test, "ok", " # SKIP " + std::string(reason.begin(), reason.end()));
  }
  void test_finish() override { std::cout << "1.." << count_ << std::endl; }

private:
  void report(const unit::test_unit& test, const char* status, const std::string& directive) {
    if (test.p_type == unit::TUT_CASE) {
      std::cout << status << ' ' << ++count_ << " - " << test.full_name() << directive << std::endl;
    }
  }

  int count_ = 0;
};

bool report_in_tap() {
  static TapReporter reporter;
  unit::framework::register_observer(reporter);
  unit::unit_test_log.set_stream(std::cerr);
  return true;
}

} // namespace

int main(int argc, char** argv) { return unit::unit_test_main(report_in_tap, argc, argv); }
