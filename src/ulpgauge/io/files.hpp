// Whole files. Failures throw InputError, naming the path and the cause.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace ulpgauge {

/// Refuses a file of more than `limit` bytes without reading it all.
std::string read_file(const std::filesystem::path& path, std::size_t limit);

/// Afterwards the path holds all of `content` or, on any failure or crash, what it held before.
/// A link is followed, and a pipe or a device is simply written to.
void write_file(const std::filesystem::path& path, std::string_view content);

/// Makes the folder if need be, and checks that a file can be written there.
void prepare_folder(const std::filesystem::path& folder);

/// Keeps other processes that ask for it out of a folder. The lock is the operating system's and
/// leaves no file, so it ends with the process, however that ends.
class FolderLock {
public:
  /// Throws InputError if another holds it. A file system that has no locks refuses nobody.
  explicit FolderLock(const std::filesystem::path& folder);
  ~FolderLock();
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

private:
  int descriptor_;
};

} // namespace ulpgauge
