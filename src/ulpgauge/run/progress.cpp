#include "ulpgauge/run/progress.hpp"

#include <cstdio>
#include <utility>

#include <fmt/core.h>
#include <unistd.h>

#include "ulpgauge/support/text.hpp"

namespace ulpgauge {
namespace {

constexpr std::size_t longest_title = 32;

double samples_in(const Stage& stage, std::uint64_t jobs) {
  return static_cast<double>(stage.samples) * static_cast<double>(jobs) /
         static_cast<double>(stage.jobs);
}

void rewrite_line(const std::string& text) {
  static_cast<void>(std::fputs(("\r\x1b[K" + text).c_str(), stderr));
}

} // namespace

std::string describe_progress(const Stage& stage, const StageRecord& record, double rate) {
  const double left = rate > 0 ? samples_in(stage, stage.jobs - record.jobs_done) / rate : 0;
  const auto seconds = static_cast<std::uint64_t>(std::min(left + 0.999, 1e15));
  const std::string speed =
      rate >= 1e6 ? fmt::format("{:.1f} M/s", rate / 1e6) : fmt::format("{:.0f}/s", rate);
  return fmt::format("{}  {:.0f}%  {}  {}:{:02} left", printable(stage.label),
                     100 * static_cast<double>(record.jobs_done) / static_cast<double>(stage.jobs),
                     speed, seconds / 60, seconds % 60);
}

ProgressLine::ProgressLine(std::string title, bool is_wanted, const Journal& resumed)
    : title_(std::move(title)), is_shown_(is_wanted && isatty(STDERR_FILENO) != 0) {
  if (!resumed.empty() && resumed.back().jobs_done < resumed.back().jobs) {
    jobs_done_ = resumed.back().jobs_done;
  }
}

void ProgressLine::erase() const {
  if (is_shown_) {
    rewrite_line("");
  }
}

void ProgressLine::announce(const std::string& task) {
  constexpr std::size_t longest_task = 72;
  title_ = task;
  const std::string text = printable(task.substr(0, longest_task)) + " ...";
  is_shown_ ? rewrite_line(text) : fmt::print(stderr, "{}\n", text);
}

void ProgressLine::update(const Stage& stage, const StageRecord& record) {
  const auto now = std::chrono::steady_clock::now();
  const std::chrono::duration<double> elapsed = now - std::exchange(last_update_, now);
  const double rate = samples_in(stage, record.jobs_done - jobs_done_) / elapsed.count();
  jobs_done_ = record.jobs_done == stage.jobs ? 0 : record.jobs_done;
  if (is_shown_) {
    rewrite_line(fmt::format("{}: {}", printable(title_.substr(0, longest_title)),
                             describe_progress(stage, record, rate)));
  }
}

} // namespace ulpgauge
