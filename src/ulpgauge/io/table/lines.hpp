// The lines of a text file, in constant memory.
#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace ulpgauge::table {

/// For a row, with any line breaks inside its quotes.
constexpr std::size_t max_line_bytes = std::size_t{1} << 20U;

/// Reads UTF-8 or UTF-16, with or without a byte order mark, and gives UTF-8. Lines end in LF, CRLF
/// or CR. Throws InputError.
class Lines {
public:
  /// `path` is "-" for standard input.
  explicit Lines(const std::string& path);
  Lines(std::string name, std::string content);

  /// Without its line end, and valid until the next call. Empty at the end of the file.
  std::optional<std::string_view> next();
  /// Makes `next` give its last line again.
  void put_back();

  [[nodiscard]] const std::string& name() const { return name_; }
  /// The number of the last line read, from 1.
  [[nodiscard]] std::uint64_t number() const { return number_; }
  /// Whether that line has a line end, as all but a file's last must.
  [[nodiscard]] bool is_ended() const { return is_ended_; }
  [[nodiscard]] std::string place(std::uint64_t line) const;

private:
  void read_bytes();
  bool fill();

  std::string name_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, nullptr};
  std::uint64_t bytes_read_ = 0;
  /// iconv's name for the encoding, if it is UTF-16.
  const char* utf16_ = nullptr;
  /// Bytes that are not yet decoded, and decoded text, of which `[next_, size)` is unread.
  std::string raw_;
  std::string text_;
  std::size_t next_ = 0;
  std::size_t last_ = 0;
  std::uint64_t number_ = 0;
  bool is_ended_ = true;
};

} // namespace ulpgauge::table
