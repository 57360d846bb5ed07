#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "io/frame_plan.hpp"
#include "io/hdf5_frames.hpp"
#include "io/read_at.hpp"
#include "io/tiff.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"

namespace fiducial {
namespace {

std::string systemError() { return std::generic_category().message(errno); }

class RawReader final : public SourceReader {
 public:
  RawReader(const std::string& file, const RawSource& source, size_t sampleBytes)
      : descriptor_(open(file.c_str(), O_RDONLY | O_CLOEXEC)), source_(source), sampleBytes_(sampleBytes) {
    if (descriptor_ < 0) throw unreadable(file, "cannot be opened (" + systemError() + ").");
  }
  RawReader(const RawReader&) = delete;
  RawReader& operator=(const RawReader&) = delete;
  ~RawReader() override { close(descriptor_); }

  void read(size_t frame, std::span<std::byte> destination) const override {
    parallelRanges(destination.size(), size_t{2} << 20, [&](size_t begin, size_t end) {
      readAt(descriptor_, source_.offset + frame * source_.stride + begin, destination.subspan(begin, end - begin));
      if (!source_.bigEndian) return;
      for (size_t at = begin; at < end; at += sampleBytes_) std::ranges::reverse(destination.subspan(at, sampleBytes_));
    });
  }

 private:
  int descriptor_;
  RawSource source_;
  size_t sampleBytes_;
};

class MemoryReader final : public SourceReader {
 public:
  explicit MemoryReader(const MemorySource& source) : frames_(source.frames) {}

  void read(size_t frame, std::span<std::byte> destination) const override {
    if ((frame + 1) * destination.size() > frames_.size()) throw std::out_of_range("no such frame in memory");
    parallelCopy(destination.data(), &frames_[frame * destination.size()], destination.size());
  }

 private:
  std::span<const std::byte> frames_;
};

}  // namespace

std::unique_ptr<SourceReader> openSource(const FrameRun& run, const FrameLayout& layout) {
  if (const auto* raw = std::get_if<RawSource>(&run.source)) {
    return std::make_unique<RawReader>(run.file, *raw, sizeOf(layout.type));
  }
  if (const auto* dataset = std::get_if<Hdf5Source>(&run.source)) return hdf5::openFrames(run.file, *dataset, layout);
  if (const auto* page = std::get_if<TiffSource>(&run.source)) return tiff::openFrames(run.file, *page, layout);
  return std::make_unique<MemoryReader>(std::get<MemorySource>(run.source));
}

}  // namespace fiducial
