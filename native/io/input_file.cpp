#include "io/input_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <deque>
#include <mutex>
#include <string_view>
#include <system_error>
#include <utility>

#include "codecs/streams.hpp"
#include "io/on_disk.hpp"
#include "io/read_at.hpp"

namespace fiducial {
namespace {

// A small file must not be able to fill the disk.
constexpr uint64_t kAlwaysUnpacked = uint64_t{2} << 30;
constexpr uint64_t kLargestRatio = 200;
constexpr size_t kKeptFiles = 3;

std::string systemError() { return std::generic_category().message(errno); }

std::shared_ptr<const InputFile> openAsStored(const std::string& file) {
  const int descriptor = ::open(onDisk(file).c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) throw unreadable(file, "cannot be opened (" + systemError() + ").");
  return std::make_shared<InputFile>(descriptor, false);
}

void unpack(const std::string& file, const InputFile& packed, const TakeBytes& take) {
  std::vector<std::byte> piece(size_t{64} << 10);
  uint64_t at = 0;
  const auto next = [&, size = packed.size()] {
    const auto bytes = std::span(piece).first(std::min<uint64_t>(piece.size(), size - at));
    packed.read(std::exchange(at, at + bytes.size()), bytes);
    return bytes;
  };
  try {
    unpackStream(next, take);
  } catch (const CorruptData& cause) {
    throw unreadable(file, std::string("is damaged: ") + cause.what() + ".");
  }
}

std::shared_ptr<const InputFile> unpackToTemporary(const std::string& file, const InputFile& packed) {
  const char* chosen = std::getenv("TMPDIR");
  const std::string folder = chosen && *chosen ? chosen : "/tmp";
  const auto fail = [&] {
    return unreadable(file, "cannot be unpacked in " + folder + " (" + systemError() + "). Set TMPDIR.");
  };
  std::string name = folder + "/fiducial-XXXXXX";
  const int descriptor = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor < 0) throw fail();
  unlink(name.c_str());
  const auto unpacked = std::make_shared<InputFile>(descriptor, true);
  const uint64_t most = std::max(kAlwaysUnpacked, kLargestRatio * packed.size());
  uint64_t total = 0;
  unpack(file, packed, [&](std::span<const std::byte> piece) {
    if ((total += piece.size()) > most) {
      throw unreadable(file, "unpacks to over 2 GiB and 200 times its size, which is the limit. Unpack it first.");
    }
    while (!piece.empty()) {
      const ssize_t written = write(descriptor, piece.data(), piece.size());
      if (written < 0 && errno != EINTR) throw fail();
      if (written > 0) piece = piece.subspan(static_cast<size_t>(written));
    }
    return true;
  });
  return unpacked;
}

using Identity = std::array<int64_t, 5>;

Identity identityOf(const InputFile& file) {
  struct stat status{};
  fstat(file.descriptor(), &status);
  return {static_cast<int64_t>(status.st_dev), static_cast<int64_t>(status.st_ino), status.st_size,
          status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

}  // namespace

bool isPacked(const std::string& file, std::span<const std::byte> start) {
  const std::string_view text(reinterpret_cast<const char*>(start.data()), start.size());
  if (text.starts_with("BZh")) return text.size() > 4 && text.substr(4).starts_with("1AY&SY");
  if (!text.starts_with("\x1f\x8b\x08")) return false;
  if (file.ends_with(".gz")) return true;
  // Three bytes prove little: raw pixels may start with them.
  bool hasContent = false;
  try {
    unpackStream([&] { return std::exchange(start, {}); },
                 [&](std::span<const std::byte> piece) { return !(hasContent = !piece.empty()); });
  } catch (const CorruptData&) {
    return false;
  }
  return hasContent;
}

std::shared_ptr<const InputFile> InputFile::open(const std::string& file) {
  auto stored = openAsStored(file);
  std::array<std::byte, 1024> start{};
  const ssize_t count = pread(stored->descriptor(), start.data(), start.size(), 0);
  if (count <= 0 || !isPacked(file, std::span(start).first(static_cast<size_t>(count)))) return stored;

  static std::mutex mutex;
  static std::deque<std::pair<Identity, std::shared_ptr<const InputFile>>> kept;
  const Identity identity = identityOf(*stored);
  std::unique_lock held(mutex);
  for (const auto& [known, unpacked] : kept) {
    if (known == identity) return unpacked;
  }
  held.unlock();
  auto unpacked = unpackToTemporary(file, *stored);
  held.lock();
  kept.emplace_front(identity, unpacked);
  if (kept.size() > kKeptFiles) kept.pop_back();
  return unpacked;
}

std::vector<std::byte> InputFile::peek(const std::string& file, size_t count) {
  std::vector<std::byte> start;
  unpack(file, *openAsStored(file), [&](std::span<const std::byte> piece) {
    start.insert(start.end(), piece.begin(), piece.end());
    return start.size() < count;
  });
  start.resize(std::min(count, start.size()));
  return start;
}

InputFile::~InputFile() { close(descriptor_); }

void InputFile::read(uint64_t offset, std::span<std::byte> into) const { readAt(descriptor_, offset, into); }

uint64_t InputFile::size() const { return static_cast<uint64_t>(identityOf(*this)[2]); }

}  // namespace fiducial
