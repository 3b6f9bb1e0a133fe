// Runs coqc on certificates.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace ulpgauge::certificate {

struct Source {
  /// Without ".v".
  std::string_view name;
  std::string_view text;
};

/// The checker's files as they were when the program was built, in the order to compile them.
std::span<const Source> checker_sources();

class Coq {
public:
  /// Compiles the checker into `cache`, unless one that loads is there. Throws InputError if coqc,
  /// Flocq or Interval is missing, or if the cache cannot be written.
  explicit Coq(std::filesystem::path cache);

  /// Empty if Coq accepts the file; otherwise how coqc ended, and what it said.
  [[nodiscard]] std::optional<std::string> objection_to(std::string_view text) const;

private:
  void compile_checker() const;

  std::filesystem::path cache_;
  std::filesystem::path program_;
  std::filesystem::path checker_;
};

} // namespace ulpgauge::certificate
