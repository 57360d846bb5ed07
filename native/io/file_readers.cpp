#include "io/file_readers.hpp"

#include <cstring>

#include "codecs/byte_order.hpp"
#include "io/input_file.hpp"
#include "support/buffer.hpp"
#include "support/parallel.hpp"

namespace fiducial {
namespace {

class RawReader final : public SourceReader {
 public:
  RawReader(const std::string& file, const RawSource& source, size_t sampleBytes, bool keepsOpen)
      : file_(file), kept_(keepsOpen ? InputFile::open(file) : nullptr), source_(source), sampleBytes_(sampleBytes) {}

  void read(size_t frame, std::span<std::byte> destination) const override {
    const auto input = kept_ ? kept_ : InputFile::open(file_);
    parallelRanges(destination.size(), size_t{2} << 20, [&](size_t begin, size_t end) {
      const auto part = destination.subspan(begin, end - begin);
      input->read(source_.offset + frame * source_.stride + begin, part);
      if (source_.bigEndian) reverseSamples(part, sampleBytes_);
    });
  }

 private:
  std::string file_;
  std::shared_ptr<const InputFile> kept_;
  RawSource source_;
  size_t sampleBytes_;
};

class EncodedReader final : public SourceReader {
 public:
  EncodedReader(const std::string& file, const EncodedSource& source) : file_(file), source_(source) {}

  void read(size_t frame, std::span<std::byte> destination) const override {
    const auto input = InputFile::open(file_);
    if (source_.offset + source_.length > input->size()) throw CorruptData("the file ends before it does");
    const Buffer<std::byte> encoded(source_.length);
    input->read(source_.offset, encoded.span());
    source_.decode(encoded.span(), frame, destination);
  }

 private:
  std::string file_;
  EncodedSource source_;
};

class TileReader final : public SourceReader {
 public:
  TileReader(const TiledSource& source, const FrameLayout& layout) : source_(source), layout_(layout) {}

  void read(size_t frame, std::span<std::byte> destination) const override {
    const size_t sample = sizeOf(layout_.type);
    parallelFor(source_.tiles.size(), [&](size_t i) {
      const Tile& tile = source_.tiles[i];
      if (tile.top + tile.rows > layout_.rows || tile.left + tile.columns > layout_.columns) {
        throw std::out_of_range("a tile lies outside its frame");
      }
      const size_t rowBytes = tile.columns * sample;
      const auto rowAt = [&](size_t row) {
        const size_t to = tile.top + (tile.flipRows ? tile.rows - 1 - row : row);
        return &destination[(to * layout_.columns + tile.left) * sample];
      };
      const auto input = InputFile::open(tile.file);
      const uint64_t start = source_.offset + frame * source_.stride;
      if (tile.columns == layout_.columns && !tile.flipRows)
        return input->read(start, {rowAt(0), tile.rows * rowBytes});
      // A few rows at a time, which stay in the cache on their way.
      const size_t rowsAtOnce = divideUp(size_t{128} << 10, rowBytes);
      thread_local std::vector<std::byte> rows;
      rows.resize(std::max(rows.size(), rowsAtOnce * rowBytes));
      for (size_t first = 0; first < tile.rows; first += rowsAtOnce) {
        const size_t count = std::min(rowsAtOnce, tile.rows - first);
        input->read(start + first * rowBytes, {rows.data(), count * rowBytes});
        for (size_t row = 0; row < count; ++row) std::memcpy(rowAt(first + row), &rows[row * rowBytes], rowBytes);
      }
    });
  }

 private:
  TiledSource source_;
  FrameLayout layout_;
};

}  // namespace

std::unique_ptr<SourceReader> openRaw(const std::string& file, const RawSource& source, const FrameLayout& layout,
                                      bool keepsOpen) {
  return std::make_unique<RawReader>(file, source, sizeOf(layout.type), keepsOpen);
}

std::unique_ptr<SourceReader> openEncoded(const std::string& file, const EncodedSource& source) {
  return std::make_unique<EncodedReader>(file, source);
}

std::unique_ptr<SourceReader> openTiles(const TiledSource& source, const FrameLayout& layout) {
  return std::make_unique<TileReader>(source, layout);
}

}  // namespace fiducial
