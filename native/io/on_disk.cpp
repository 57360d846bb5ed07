#include "io/on_disk.hpp"

#include <unistd.h>

#include <algorithm>
#include <string_view>

namespace fiducial {
namespace {

bool isAscii(char byte) { return (byte & 0x80) == 0; }
bool exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

// The name itself if it has a letter that Latin-1 lacks.
std::string inLatin1(std::string_view name) {
  std::string bytes;
  for (size_t at = 0; at < name.size(); ++at) {
    if (isAscii(name[at])) {
      bytes.push_back(name[at]);
    } else if ((name[at] & 0xfe) == 0xc2 && at + 1 < name.size()) {
      bytes.push_back(static_cast<char>((name[at] & 3) << 6 | (name[at + 1] & 0x3f)));
      ++at;
    } else {
      return std::string(name);
    }
  }
  return bytes;
}

}  // namespace

std::string onDisk(const std::string& path) {
  if (std::ranges::all_of(path, isAscii) || exists(path)) return path;
  std::string found;
  for (size_t start = 0, end = 0; start < path.size(); start = end) {
    end = std::min(path.size(), path.find('/', start + 1));
    const std::string name = path.substr(start, end - start);
    found += exists(found + name) ? name : inLatin1(name);
  }
  return found;
}

}  // namespace fiducial
