// An experiment that a program writes: from flags, from a file, or from both.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "ulpgauge/io/experiment/readers.hpp"
#include "ulpgauge/study/experiment.hpp"

namespace ulpgauge {

/// It is loaded from the same text that is saved, so a saved file means what was run.
class ExperimentDraft {
public:
  struct Entry {
    std::string key;
    /// As TOML, on one line.
    std::string value;
    /// The flag, or the FILE:LINE, that a message about it names.
    std::string origin;
  };

  /// An empty one, whose paths start from the working folder. Messages call it `name`.
  explicit ExperimentDraft(std::string name);
  /// The settings of a file, without its comments. Throws InputError.
  static ExperimentDraft read(const std::filesystem::path& file);

  /// Where its relative paths start.
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  /// `table` is empty for the top level.
  [[nodiscard]] std::vector<Entry> entries(std::string_view table) const;
  [[nodiscard]] bool has(std::string_view table, std::string_view key) const;

  /// In place of any entry with that key.
  void set(const std::string& table, Entry entry);
  /// Adds a [[list]] table, such as a claim.
  void append(const std::string& list, std::vector<Entry> entries);
  /// Removes the tables of that name.
  void erase(std::string_view table);

  [[nodiscard]] std::string text() const;
  /// With no claim, it gets one that measures the kernel's default base. Throws InputError.
  [[nodiscard]] Experiment load(const ProblemReader& read_problem) const;

private:
  struct Table {
    std::string name;
    bool is_in_list = false;
    std::string origin;
    std::vector<Entry> entries;
  };

  /// Each line of the text, with its origin.
  [[nodiscard]] Fields lines() const;

  std::string name_;
  std::filesystem::path folder_;
  /// The first is the top level.
  std::vector<Table> tables_;
};

/// Any text as a TOML string.
std::string toml_string(std::string_view text);
/// A decimal or hex number as a value that Setting::literal reads exactly.
std::string toml_number(const std::string& literal);
/// Values that are TOML already, as a list.
std::string toml_list(const std::vector<std::string>& values);

} // namespace ulpgauge
