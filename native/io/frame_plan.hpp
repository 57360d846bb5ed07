#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "support/sample_type.hpp"

namespace fiducial {

// Where frames lie. The format modules in electron/core/formats write these; see core/native/file-types.ts.

struct RawSource {
  uint64_t offset = 0;
  uint64_t stride = 0;
  bool bigEndian = false;
};

struct Hdf5Source {
  std::string dataset;
};

struct TiffSource {
  uint64_t directoryOffset = 0;
};

struct MemorySource {
  std::span<const std::byte> frames;
};

// Consecutive frames of one source.
struct FrameRun {
  std::string file;
  std::variant<RawSource, Hdf5Source, TiffSource, MemorySource> source;
  size_t first = 0;  // Within the source.
  size_t count = 0;
};

struct FramePlan {
  FrameLayout layout;
  std::vector<FrameRun> runs;

  size_t frames() const {
    size_t total = 0;
    for (const FrameRun& run : runs) total += run.count;
    return total;
  }
};

// One opened source. read() may be called from several threads at once, and throws CorruptData on bad bytes.
class SourceReader {
 public:
  virtual ~SourceReader() = default;
  virtual void read(size_t frame, std::span<std::byte> destination) const = 0;

  // Where a frame is stored as one bitshuffle-LZ4 chunk of its own samples, a device can decode it.
  // This gives the chunk's size, or 0 if the frame is stored in another way.
  virtual size_t packedBytes(size_t /*frame*/) const { return 0; }
  virtual void readPacked(size_t /*frame*/, std::span<std::byte> /*chunk*/) const {}
};

std::unique_ptr<SourceReader> openSource(const FrameRun& run, const FrameLayout& layout);

}  // namespace fiducial
