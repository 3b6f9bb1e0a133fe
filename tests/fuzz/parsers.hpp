// Each parser that the project wrote, as a function of raw bytes. Refusing them with InputError is
// fine; any other exception, and any crash, is a bug.
#pragma once

#include <filesystem>
#include <fstream>
#include <functional>
#include <map>
#include <string>

#include <unistd.h>

#include "ulpgauge/io/experiment/load.hpp"
#include "ulpgauge/io/results_json.hpp"
#include "ulpgauge/io/table/reader.hpp"
#include "ulpgauge/measure/error_evaluator.hpp"
#include "ulpgauge/report/console.hpp"
#include "ulpgauge/report/report.hpp"
#include "ulpgauge/run/checkpoint.hpp"
#include "ulpgauge/subjects/fpcore/core.hpp"
#include "ulpgauge/subjects/registry.hpp"
#include "ulpgauge/subjects/skeleton/gltf/read_rig.hpp"
#include "ulpgauge/subjects/skeleton/rig/summary.hpp"
#include "ulpgauge/support/error.hpp"

namespace ulpgauge::testing {

/// A model alone in a temporary folder, so that it has no other file to name as a buffer.
class ModelFile {
public:
  explicit ModelFile(const std::string& bytes) {
    std::filesystem::create_directory(folder_);
    std::ofstream(path(), std::ios::binary) << bytes;
  }
  ~ModelFile() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }
  ModelFile(const ModelFile&) = delete;
  ModelFile& operator=(const ModelFile&) = delete;

  [[nodiscard]] std::filesystem::path path() const { return folder_ / "model.gltf"; }

private:
  std::filesystem::path folder_ =
      std::filesystem::temp_directory_path() / ("ulpgauge-fuzz-" + std::to_string(getpid()));
};

inline const std::map<std::string, std::function<void(const std::string&)>> parsers{
    {"expression",
     [](const std::string& bytes) {
       const Kernel& kernel = find_kernel("inertia_solve");
       const std::array criteria{compile_criterion(kernel, {.base = bytes})};
       ErrorEvaluator evaluator(kernel, Format::binary64(), criteria);
       evaluator.load(std::vector<Real>{4, 1, 0, 1, 9, 0, 0, 0, 12, 0.1, -2, 0});
       evaluator.climb();
       static_cast<void>(evaluator.error_of(0));
     }},
    {"fpcore", [](const std::string& bytes) { fpcore::parse_cores(bytes, "fuzz"); }},
    {"table",
     [](const std::string& bytes) {
       TableReader table(TableText{"fuzz", bytes},
                         table_columns(find_kernel("mrp_to_dcm").inputs, Format::binary32()));
       for (std::vector<Real> row; table.next(row);) {
       }
     }},
    {"results",
     [](const std::string& bytes) {
       const std::vector<ResultsFile> files{{"fuzz", results_from_json(bytes, "fuzz")}};
       to_json(files[0].results);
       verdict_table(files[0].results);
       make_report(files, all_kernels());
     }},
    {"checkpoint",
     [](const std::string& bytes) {
       // No mutation survives the digest, so a journal is also read bare, as format 2, and sealed.
       const Journal journal =
           bytes.starts_with("ulpgauge") ? read_checkpoint({}, bytes) : decode_journal(bytes, true);
       if (encode(read_checkpoint({}, write_checkpoint({}, journal))) != encode(journal)) {
         throw std::logic_error("a journal changes when it is stored");
       }
     }},
    {"gltf",
     [](const std::string& bytes) {
       const ModelFile model(bytes);
       const rig::Rig rig = read_rig(model.path()).rig;
       std::vector<rig::Pose> poses = rig::poses_of(rig);
       poses.resize(std::min<std::size_t>(poses.size(), 4));
       rig::summarise(rig, poses, {}, 2);
     }},
    {"experiment", [](const std::string& bytes) {
       // Experiments can name files, and a fuzzer has no business opening any.
       for (const char* key : {"table", "models", "fpcore", "\\"}) {
         if (bytes.find(key) != std::string::npos) {
           throw InputError("it may name a file");
         }
       }
       read_experiment({"fuzz", bytes}, "fuzz", "", read_named_problem);
     }}};

/// Whether the parser of that name accepts the bytes.
inline bool feed(const std::string& parser, const std::string& bytes) {
  try {
    parsers.at(parser)(bytes);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

} // namespace ulpgauge::testing
