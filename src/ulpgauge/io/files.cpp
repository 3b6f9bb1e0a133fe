#include "ulpgauge/io/files.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge {
namespace {

struct FileDeleter {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using File = std::unique_ptr<std::FILE, FileDeleter>;

std::error_code last_error() { return {errno, std::generic_category()}; }

[[noreturn]] void fail(const std::filesystem::path& path, std::string_view action,
                       const std::error_code& error) {
  throw InputError(printable(path.string()), fmt::format("cannot {}: {}", action, error.message()));
}

std::filesystem::path temporary_file_in(const std::filesystem::path& folder) {
  return folder / fmt::format(".ulpgauge-{}-{}.tmp", getpid(), gettid());
}

bool write_all(const File& file, std::string_view content) {
  return file && std::fwrite(content.data(), 1, content.size(), file.get()) == content.size() &&
         std::fflush(file.get()) == 0;
}

/// Writes and syncs to the disk. On failure it removes the file.
std::error_code write_new(const std::filesystem::path& path, std::string_view content) {
  const File file(std::fopen(path.c_str(), "wb"));
  if (write_all(file, content) && fsync(fileno(file.get())) == 0) {
    return {};
  }
  const std::error_code error = last_error();
  unlink(path.c_str());
  return error;
}

} // namespace

std::string read_file(const std::filesystem::path& path, std::size_t limit) {
  const File file(std::fopen(path.c_str(), "rb"));
  if (!file) {
    fail(path, "read", last_error());
  }
  const auto require_within_limit = [&](std::uintmax_t size) {
    if (size > limit) {
      throw InputError(printable(path.string()),
                       fmt::format("the file is larger than the limit of {} bytes", limit));
    }
  };
  // A pipe or a device has no size until it has been read.
  require_within_limit(std::filesystem::is_regular_file(path) ? std::filesystem::file_size(path)
                                                              : 0);
  std::string content;
  std::array<char, 1U << 16U> buffer{};
  while (const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), file.get())) {
    require_within_limit(content.size() + count);
    content.append(buffer.data(), count);
  }
  if (std::ferror(file.get()) != 0) {
    fail(path, "read", last_error());
  }
  return content;
}

void write_file(const std::filesystem::path& path, std::string_view content) {
  std::error_code error;
  // A rename would put a plain file in the place of a pipe, a device or a link.
  if (std::filesystem::is_other(path, error)) {
    if (const File stream(std::fopen(path.c_str(), "wb")); !write_all(stream, content)) {
      fail(path, "write", last_error());
    }
    return;
  }
  const std::filesystem::path target =
      std::filesystem::exists(path, error) ? std::filesystem::canonical(path) : path;
  const std::filesystem::path temporary = temporary_file_in(target.parent_path());
  error = write_new(temporary, content);
  if (!error) {
    std::filesystem::rename(temporary, target, error);
  }
  if (error) {
    unlink(temporary.c_str());
    fail(path, "write", error);
  }
}

void prepare_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (!error) {
    error = write_new(temporary_file_in(folder), std::string(1U << 16U, '\0'));
    unlink(temporary_file_in(folder).c_str());
  }
  if (error) {
    fail(folder, "write in this folder", error);
  }
}

FolderLock::FolderLock(const std::filesystem::path& folder)
    : descriptor_(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    close(descriptor_);
    throw InputError(printable(folder.string()),
                     "another run is writing in this folder; wait for it, or pass another --out");
  }
}

FolderLock::~FolderLock() { close(descriptor_); }

} // namespace ulpgauge
