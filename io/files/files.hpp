#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace curlwave::io {

namespace fs = std::filesystem;

/// Throws an InputError if the file cannot be read or is longer than `most_bytes`.
std::string read_file(const fs::path& path, std::size_t most_bytes);

/// Throws a MachineError that names the file and the system's reason, `error_number`.
[[noreturn]] void fail_to_write(const fs::path& path, int error_number);

void append_to_file(const fs::path& path, std::string_view bytes);

/// What a file is called until it is whole.
inline constexpr std::string_view kPartSuffix = ".part";

/// Lets `write` fill a file beside `path`, then moves that into place. So a reader, or a run that
/// was killed, finds the old file or the new one and never half of one.
void replace_file(const fs::path& path, const std::function<void(const fs::path&)>& write);
void replace_file(const fs::path& path, std::string_view bytes);

void make_folders(const fs::path& path);

/// A new folder for temporary files, removed with all that is in it.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

}  // namespace curlwave::io
