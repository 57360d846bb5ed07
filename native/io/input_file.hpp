#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace fiducial {

// A file to read from any thread. One that is packed with gzip or bzip2 stands for its contents.
class InputFile {
 public:
  // Unpacks into a temporary file without a name. The last few of those are kept for the next call.
  static std::shared_ptr<const InputFile> open(const std::string& file);
  // At most the first `count` bytes of a packed file's contents, without unpacking the rest.
  static std::vector<std::byte> peek(const std::string& file, size_t count);

  InputFile(int descriptor, bool isUnpacked) : descriptor_(descriptor), isUnpacked_(isUnpacked) {}
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  // Throws CorruptData where the file ends too soon.
  void read(uint64_t offset, std::span<std::byte> into) const;
  uint64_t size() const;
  int descriptor() const { return descriptor_; }
  bool isUnpacked() const { return isUnpacked_; }
  // For libraries that open files themselves. It holds while this object lives.
  std::string alias() const { return "/proc/self/fd/" + std::to_string(descriptor_); }

 private:
  int descriptor_;
  bool isUnpacked_;
};

// Whether a file starts as gzip or bzip2 data do.
bool isPacked(const std::string& file, std::span<const std::byte> start);

}  // namespace fiducial
