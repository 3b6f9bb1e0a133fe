// The engines of `eval` and `check`, on a table of a kernel's ordinary rows.
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <map>
#include <stdexcept>

#include <fmt/core.h>
#include <unistd.h>

#include "ulpgauge/run/check_table.hpp"
#include "ulpgauge/support/process.hpp"
#include "workloads.hpp"

namespace ulpgauge::bench {
namespace {

/// So many that starting the program is a small part of the time.
constexpr std::uint64_t rows = 50'000;

std::string run_program(const std::vector<std::string>& arguments) {
  std::vector<std::string> words{ULPGAUGE_PROGRAM};
  words.insert(words.end(), arguments.begin(), arguments.end());
  CommandResult result = run_command(words, std::chrono::minutes(10));
  if (!result.succeeded()) {
    throw std::runtime_error(fmt::format("{} {}: {}", words[1], result.text(), result.errors));
  }
  return std::move(result.output);
}

/// A kernel's inputs and outputs, in a file that lasts as long as this does.
class TableFile {
public:
  explicit TableFile(const std::string& kernel)
      : path_(std::filesystem::temp_directory_path() /
              fmt::format("ulpgauge-bench-{}-{}.csv", getpid(), kernel)) {
    std::ofstream(path_) << run_program(
        {"sample", kernel, "--ordinary", "--samples", std::to_string(rows)});
    const std::string with_outputs = run_program({"eval", kernel, path_});
    std::ofstream(path_) << with_outputs;
  }
  ~TableFile() { std::remove(path_.c_str()); }
  TableFile(const TableFile&) = delete;
  TableFile& operator=(const TableFile&) = delete;

  [[nodiscard]] const std::string& path() const { return path_; }

private:
  std::string path_;
};

const std::string& table_of(const Kernel& kernel) {
  static std::map<std::string, TableFile> tables;
  return tables.try_emplace(kernel.name, kernel.name).first->second.path();
}

/// The program itself, from its start to its exit.
Batch eval(const Workload& workload) {
  const Kernel& kernel = workload.problem.kernel;
  return [&kernel, path = table_of(kernel)] {
    run_program({"eval", kernel.name, path});
    return rows;
  };
}

/// Without the proof of a tolerance, whose time does not depend on the number of rows.
Batch check_rows(const Workload& workload) {
  const Kernel& kernel = workload.problem.kernel;
  return [request = check::default_request(kernel), path = table_of(kernel)] {
    TableReader table(path, check::row_columns(request));
    return check::check_table(request, table).claim.samples;
  };
}

const bool added = add_engine("eval", eval) && add_engine("check", check_rows);

} // namespace
} // namespace ulpgauge::bench
