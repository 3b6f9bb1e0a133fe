// Other programs. No shell reads their words, and none outlives this process.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace ulpgauge {

/// An open file descriptor, which is closed with it.
class Descriptor {
public:
  Descriptor() = default;
  /// Takes what a system call returned. Throws std::system_error if that is -1.
  explicit Descriptor(int number);
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int number() const { return number_; }

private:
  int number_ = -1;
};

struct ExitStatus {
  /// What it exited with; -1 if it did not.
  int code = -1;
  /// The signal that ended it, or 0.
  int signal = 0;
  /// Whether it was killed for running too long.
  bool timed_out = false;

  [[nodiscard]] bool succeeded() const { return code == 0; }
  /// "exited with code 1", "was ended by signal 11 (Segmentation fault)" or "ran out of time".
  [[nodiscard]] std::string text() const;
};

/// A running program, in a session of its own, so that the terminal's signals do not reach it. It
/// and all that it starts are killed when this is destroyed, or when this process ends in any way.
class ChildProcess {
public:
  /// Its descriptor k is a copy of `descriptors[k]`, or /dev/null where that is -1. It starts in
  /// `folder`, if that is not empty. Throws InputError if the program cannot be started.
  ChildProcess(const std::vector<std::string>& words, const std::vector<int>& descriptors,
               const std::filesystem::path& folder = {});
  ~ChildProcess();
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  /// Nothing while it runs.
  [[nodiscard]] std::optional<ExitStatus> status() const;
  /// Waits for its end, or gives up after `time_limit`.
  [[nodiscard]] ExitStatus wait(std::chrono::milliseconds time_limit) const;

private:
  int id_ = 0;
  /// The kernel kills the child's process group when this end of a pipe is closed.
  Descriptor pipe_end_;
};

struct CommandResult : ExitStatus {
  std::string output;
  std::string errors;
};

/// Runs a program to its end with no input, in `folder` if that is not empty. Throws InputError if
/// it cannot be started. It may be called from several threads.
CommandResult run_command(const std::vector<std::string>& words,
                          std::chrono::milliseconds time_limit,
                          const std::filesystem::path& folder = {});

/// The executable file that a command's first word stands for: on the PATH, unless it has a slash.
std::optional<std::filesystem::path> find_program(const std::string& name);

} // namespace ulpgauge
