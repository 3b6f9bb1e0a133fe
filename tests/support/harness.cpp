#include "support/harness.hpp"

#include <cstdlib>
#include <stdexcept>

#include <fmt/core.h>
#include <sys/wait.h>

#include "ulpgauge/io/files.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::testing {
namespace {

namespace fs = std::filesystem;

fs::path from_environment(const char* name) {
  const char* const value = std::getenv(name);
  if (value == nullptr) {
    throw std::runtime_error(fmt::format("{} is not set; run the tests through meson test", name));
  }
  return value;
}

boost::unit_test::precondition skip_unless(bool is_met, const std::string& reason) {
  return boost::unit_test::precondition([is_met, reason](boost::unit_test::test_unit_id) {
    boost::test_tools::assertion_result result(is_met);
    result.message() << reason;
    return result;
  });
}

} // namespace

fs::path source_path(const std::string& relative) {
  return from_environment("ULPGAUGE_SOURCE") / relative;
}

fs::path shared_path(const std::string& relative) { return source_path("../shared") / relative; }

boost::unit_test::precondition needs_shared() {
  return skip_unless(std::getenv("ULPGAUGE_SOURCE") != nullptr && fs::exists(shared_path("data")),
                     "there is no ../shared");
}

boost::unit_test::precondition needs_program(const std::string& name) {
  const std::string probe = fmt::format("command -v {} >/dev/null", shell_word(name));
  return skip_unless(std::system(probe.c_str()) == 0, name + " is not installed");
}

Scratch::Scratch() {
  std::string pattern = fs::temp_directory_path() / "ulpgauge-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) {
    throw std::runtime_error("cannot make a scratch folder");
  }
  path_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string Scratch::write(const std::string& name, std::string_view content) const {
  fs::create_directories((path_ / name).parent_path());
  write_file(path_ / name, content);
  return path_ / name;
}

std::string Scratch::read(const std::string& name) const {
  return read_file(path_ / name, std::size_t{1} << 30U);
}

Finished Scratch::shell(const std::string& command) const {
  const Scratch streams;
  const std::string line =
      fmt::format("cd {0} && PATH={1}:$PATH sh -c {2} </dev/null >{3}/out 2>{3}/err",
                  shell_word(path_.string()),
                  shell_word(from_environment("ULPGAUGE_PROGRAM").parent_path().string()),
                  shell_word(command), shell_word(streams.path().string()));
  const int status = std::system(line.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, streams.read("out"), streams.read("err")};
}

boost::test_tools::predicate_result contains(std::string_view text, std::string_view part) {
  boost::test_tools::predicate_result result(text.find(part) != std::string_view::npos);
  result.message() << "'" << part << "' is not in: " << text.substr(0, 2000);
  return result;
}

} // namespace ulpgauge::testing
