// The files that verbs write, and `--out DIR` for the verbs that run no experiment.
#pragma once

#include <chrono>
#include <filesystem>
#include <string_view>
#include <vector>

#include "ulpgauge/cli/verb.hpp"
#include "ulpgauge/study/results.hpp"

namespace ulpgauge::cli {

struct OutputFile {
  /// The option that chose it, for messages.
  std::string option;
  std::filesystem::path path;
};

/// Call it before the work, so that none is lost. Makes the outputs' folders. Throws InputError if
/// an output cannot be written, or would replace another or one of `inputs`, where "-" is standard
/// input.
void prepare_outputs(const std::vector<OutputFile>& outputs,
                     const std::vector<std::filesystem::path>& inputs);

/// Prints on standard output, for a verb that has work to save afterwards. It goes on if the reader
/// has left, as `head` does. Any other failure is reported when the verb ends.
void print_and_go_on(std::string_view text);

/// Does nothing unless --out was given.
class ResultsOutput {
public:
  static Parameter parameter();

  /// Construct it before the work. Throws InputError if DIR/STEM.json, for the stem of `source`,
  /// cannot be written or is one of `keep`, where "-" is standard input.
  ResultsOutput(const Arguments& arguments, const std::filesystem::path& source,
                const std::vector<std::filesystem::path>& keep);

  /// Adds the record of the run.
  void write(Results results) const;

private:
  std::filesystem::path file_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// " --name=VALUE" for each of `names` that was given, quoted for a shell.
std::string options_as_typed(const Arguments& arguments, const std::vector<std::string>& names);

} // namespace ulpgauge::cli
