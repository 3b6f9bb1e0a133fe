#include "ulpgauge/io/table/lines.hpp"

#include <cerrno>
#include <cstring>
#include <system_error>
#include <utility>

#include <fmt/core.h>
#include <sys/stat.h>

#include "ulpgauge/io/table/limits.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::table {
namespace {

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

void append_utf8(std::string& text, unsigned code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  const unsigned more = 1 + (code >= 0x800 ? 1U : 0U) + (code >= 0x10000 ? 1U : 0U);
  text += static_cast<char>((0xFF80U >> more) | (code >> (6 * more)));
  for (unsigned k = more; k-- > 0;) {
    text += static_cast<char>(0x80U | ((code >> (6 * k)) & 0x3FU));
  }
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

bool Lines::read_bytes() {
  if (!file_) {
    return false;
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
  return count > 0;
}

void Lines::detect_encoding() {
  if (raw_.starts_with("PK\x03\x04") || raw_.starts_with("\xD0\xCF\x11\xE0")) {
    throw InputError(name_, "this is a workbook or an archive; save the table as CSV");
  }
  if (raw_.starts_with("\x1F\x8B")) {
    throw InputError(name_, "the file is compressed; pipe it through zcat, and give - for TABLE");
  }
  // Without a mark, UTF-16 shows by the zero half of its first character.
  const bool first_is_half_zero = raw_.size() >= 2 && (raw_[0] == 0) != (raw_[1] == 0);
  if (raw_.starts_with("\xFF\xFE") || (first_is_half_zero && raw_[1] == 0)) {
    encoding_ = Encoding::utf16_little;
  } else if (raw_.starts_with("\xFE\xFF") || first_is_half_zero) {
    encoding_ = Encoding::utf16_big;
  } else {
    encoding_ = Encoding::utf8;
  }
}

void Lines::decode_utf16() {
  const std::size_t high = encoding_ == Encoding::utf16_big ? 0 : 1;
  const auto unit = [&](std::size_t at) {
    return static_cast<unsigned char>(raw_[at + high]) * 256U +
           static_cast<unsigned char>(raw_[at + 1 - high]);
  };
  std::size_t at = 0;
  for (; at + 2 <= raw_.size(); at += 2) {
    unsigned code = unit(at);
    if ((code & 0xFC00U) == 0xD800) {
      if (at + 4 > raw_.size()) {
        break;
      }
      if ((unit(at + 2) & 0xFC00U) == 0xDC00) {
        at += 2;
        code = 0x10000 + ((code & 0x3FFU) << 10U) + (unit(at) & 0x3FFU);
      }
    }
    append_utf8(text_, code);
  }
  raw_.erase(0, at);
}

/// Drops what has been read and decodes more; false at the end of the file.
bool Lines::fill() {
  const bool is_first = encoding_ == Encoding::unknown;
  if (!read_bytes() && !is_first) {
    if (!raw_.empty()) {
      throw InputError(place(number_ + 1), "the file ends inside a UTF-16 character");
    }
    return false;
  }
  if (is_first) {
    detect_encoding();
  }
  text_.erase(0, std::exchange(next_, 0));
  if (encoding_ == Encoding::utf8) {
    text_ += raw_;
    raw_.clear();
  } else {
    decode_utf16();
  }
  return true;
}

std::optional<std::string_view> Lines::next() {
  std::size_t length = 0;
  do {
    // Stops at a NUL too, such as the string's own. A CR at the end may be half of a CRLF.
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
  if (length < rest.size()) {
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
