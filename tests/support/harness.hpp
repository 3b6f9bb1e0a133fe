// What tests share: paths, scratch folders, and running the program as a user would.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include <boost/test/unit_test.hpp>

#include "ulpgauge/support/error.hpp"

namespace ulpgauge::testing {

std::filesystem::path source_path(const std::string& relative);
/// Below the shared material, which a checkout may not have beside it.
std::filesystem::path shared_path(const std::string& relative);

/// Decorators that show a test as skipped: BOOST_AUTO_TEST_CASE(name, *needs_shared()).
boost::unit_test::precondition needs_shared();
boost::unit_test::precondition needs_program(const std::string& name);

struct Finished {
  int code = 0;
  std::string out;
  std::string err;
};

/// A folder that is removed with the object.
class Scratch {
public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// Gives the file's whole path.
  std::string write(const std::string& name, std::string_view content) const;
  [[nodiscard]] std::string read(const std::string& name) const;
  /// Runs a shell command in this folder, with `ulpgauge` on the PATH.
  [[nodiscard]] Finished shell(const std::string& command) const;

private:
  std::filesystem::path path_;
};

/// For BOOST_TEST: shows the text when it lacks the part.
boost::test_tools::predicate_result contains(std::string_view text, std::string_view part);

/// The message of the InputError that `action` throws, or a note that it threw none.
template <class Action> std::string refusal(Action action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(accepted)";
}

} // namespace ulpgauge::testing
