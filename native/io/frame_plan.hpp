#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "support/sample_type.hpp"

namespace fiducial {

// Where frames lie. The format modules in electron/core/frames/formats write these; see core/base/native/file-types.ts.

struct RawSource {
  uint64_t offset = 0;
  uint64_t stride = 0;
  bool bigEndian = false;
};

// Turns a stretch of a file into one of the frames that it holds. Throws CorruptData.
using FrameDecoder = std::function<void(std::span<const std::byte> encoded, size_t frame, std::span<std::byte> pixels)>;

struct EncodedSource {
  uint64_t offset = 0;
  uint64_t length = 0;
  FrameDecoder decode;
};

// A part of every frame that lies in a file of its own.
struct Tile {
  std::string file;
  size_t top = 0;
  size_t left = 0;
  size_t rows = 0;
  size_t columns = 0;
  bool flipRows = false;
};

struct TiledSource {
  uint64_t offset = 0;
  uint64_t stride = 0;
  std::vector<Tile> tiles;
  bool hasTwelveBits = false;  // Two pixels of 16 bits are stored in three bytes.
};

// The last `frameAxes` axes make an image. Frame n is image start + n * step, counted through the other axes.
struct Hdf5Source {
  std::string dataset;
  size_t frameAxes = 2;
  size_t start = 0;
  size_t step = 1;
};

struct TiffSource {
  uint64_t directoryOffset = 0;
};

struct MemorySource {
  std::span<const std::byte> frames;
};

struct FrameStretch;

// Panels of equal height, from the top down, each from a source of its own. One with a count of 0 is all zeros.
struct StackedSource {
  std::vector<FrameStretch> panels;
};

struct MaskedFrames;
using MaskedSource = std::shared_ptr<const MaskedFrames>;

// One of the interleaved bytes of each pixel.
struct Component {
  size_t samples = 1;
  size_t index = 0;

  bool operator==(const Component&) const = default;
};

// Consecutive frames of one source.
struct FrameStretch {
  std::string file;
  std::variant<RawSource, EncodedSource, TiledSource, Hdf5Source, TiffSource, MemorySource, StackedSource, MaskedSource>
      source;
  size_t first = 0;  // Within the source.
  size_t count = 0;
  std::optional<Component> component{};

  // What the source holds, for a plan of this layout.
  FrameLayout storedLayout(const FrameLayout& layout) const {
    return component ? FrameLayout{SampleType::Uint8, layout.rows, layout.columns * component->samples} : layout;
  }
};

struct FramePlan {
  FrameLayout layout;
  std::vector<FrameStretch> stretches;

  size_t frames() const {
    size_t total = 0;
    for (const FrameStretch& stretch : stretches) total += stretch.count;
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

  // For a stretch with a component: the reader of its interleaved bytes, which a device can split.
  virtual const SourceReader* interleaved() const { return nullptr; }
};

std::unique_ptr<SourceReader> openSource(const FrameStretch& stretch, const FrameLayout& layout);

}  // namespace fiducial
