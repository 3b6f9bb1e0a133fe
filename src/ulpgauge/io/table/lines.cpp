#include "ulpgauge/io/table/lines.hpp"

#include <cerrno>
#include <cstring>
#include <system_error>
#include <utility>

#include <fmt/core.h>
#include <iconv.h>
#include <sys/stat.h>

#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::table {
namespace {

constexpr std::uint64_t max_file_bytes = std::uint64_t{64} << 30U;
constexpr std::size_t chunk_bytes = std::size_t{1} << 16U;

[[noreturn]] void refuse_unreadable(const std::string& name) {
  throw InputError(name, "cannot be read: " + std::generic_category().message(errno));
}

void check_file_size(const std::string& name, std::uint64_t bytes) {
  if (bytes > max_file_bytes) {
    throw InputError(
        name, fmt::format("the file is past the limit of {} GiB; split it", max_file_bytes >> 30U));
  }
}

void refuse_archive(const std::string& name, std::string_view start) {
  if (start.starts_with("PK\x03\x04") || start.starts_with("\xD0\xCF\x11\xE0")) {
    throw InputError(name, "this is a workbook or an archive; save the table as CSV");
  }
  if (start.starts_with("\x1F\x8B")) {
    throw InputError(name, "the file is compressed; pipe it through zcat, and give - for TABLE");
  }
}

/// iconv must be told the encoding. UTF-16 shows by its byte order mark, or else by the zero half
/// of its first character. Null for any other text, which is passed on undecoded.
const char* utf16_variant(std::string_view start) {
  if (start.starts_with("\xFE\xFF") || start.find('\0') == 0) {
    return "UTF-16BE";
  }
  return start.starts_with("\xFF\xFE") || start.find('\0') == 1 ? "UTF-16LE" : nullptr;
}

/// Takes from `bytes` all that comes before a malformed or incomplete character, as UTF-8.
std::string take_decoded(std::string& bytes, const char* encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    throw std::system_error(errno, std::generic_category(), "iconv cannot read UTF-16");
  }
  std::string text(2 * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  bytes.erase(0, bytes.size() - in_left);
  text.resize(text.size() - out_left);
  return text;
}

} // namespace

Lines::Lines(const std::string& path) : name_(path == "-" ? "standard input" : printable(path)) {
  if (path == "-") {
    file_ = {stdin, [](std::FILE*) { return 0; }};
  } else {
    file_ = {std::fopen(path.c_str(), "rb"), [](std::FILE* file) { return std::fclose(file); }};
  }
  struct stat status {};
  if (!file_ || fstat(fileno(file_.get()), &status) != 0) {
    refuse_unreadable(name_);
  }
  check_file_size(name_, static_cast<std::uint64_t>(status.st_size));
}

Lines::Lines(std::string name, std::string content)
    : name_(std::move(name)), raw_(std::move(content)) {}

std::string Lines::place(std::uint64_t line) const { return fmt::format("{}:{}", name_, line); }

void Lines::read_bytes() {
  if (!file_) {
    return;
  }
  const std::size_t held = raw_.size();
  raw_.resize(held + chunk_bytes);
  const std::size_t count = std::fread(&raw_[held], 1, chunk_bytes, file_.get());
  raw_.resize(held + count);
  if (std::ferror(file_.get()) != 0) {
    refuse_unreadable(name_);
  }
  check_file_size(name_, bytes_read_ += count);
  if (count < chunk_bytes) {
    file_.reset();
  }
}

/// Drops the lines that have been read and adds more text; false at the end of the file.
bool Lines::fill() {
  read_bytes();
  if (raw_.empty()) {
    return false;
  }
  if (number_ == 0 && text_.empty()) {
    refuse_archive(name_, raw_);
    utf16_ = utf16_variant(raw_);
  }
  const std::string more = utf16_ == nullptr ? std::exchange(raw_, {}) : take_decoded(raw_, utf16_);
  if (more.empty()) {
    throw InputError(place(number_ + 1), "a UTF-16 character is malformed or cut short");
  }
  text_.erase(0, std::exchange(next_, 0)).append(more);
  return true;
}

std::optional<std::string_view> Lines::next() {
  std::size_t length = 0;
  do {
    // strcspn also stops at a NUL, as at the end of the text. More is read when the line runs to
    // that end, or when a CR there may be the first half of a CRLF.
    length += std::strcspn(text_.c_str() + next_ + length, "\r\n");
    if (length > max_line_bytes) {
      throw InputError(place(number_ + 1),
                       fmt::format("the line is past the limit of {} bytes", max_line_bytes));
    }
  } while (next_ + length + (text_[next_ + length] == '\r' ? 1 : 0) == text_.size() && fill());

  if (next_ == text_.size()) {
    return std::nullopt;
  }
  const std::string_view rest = std::string_view(text_).substr(next_);
  if (length < rest.size() && rest[length] == 0) {
    throw InputError(place(number_ + 1), "a zero byte: this is not UTF-8 or UTF-16 text");
  }
  ++number_;
  last_ = next_;
  next_ += length;
  is_ended_ = length < rest.size();
  if (is_ended_) {
    next_ += rest.substr(length).starts_with("\r\n") ? 2U : 1U;
  }
  const std::string_view line = rest.substr(0, length);
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  return line.substr(line.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

void Lines::put_back() {
  next_ = last_;
  --number_;
}

} // namespace ulpgauge::table
