#include "io/file_readers.hpp"

#include "codecs/byte_order.hpp"
#include "codecs/rearrange.hpp"
#include "io/bulk_read.hpp"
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
    const uint64_t start = source_.offset + frame * source_.stride;
    if (!source_.bigEndian) return readBulk(input->descriptor(), start, destination);
    parallelRanges(destination.size(), size_t{2} << 20, [&](size_t begin, size_t end) {
      const auto part = destination.subspan(begin, end - begin);
      input->read(start + begin, part);
      reverseSamples(part, sampleBytes_);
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

void readTwelveBits(const InputFile& input, uint64_t start, const Tile& tile, std::byte* firstRow, ptrdiff_t step) {
  const size_t rowBytes = tile.columns * 3 / 2;
  const Buffer<std::byte> packed(tile.rows * rowBytes);
  input.read(start, packed.span());
  for (size_t row = 0; row < tile.rows; ++row) {
    const std::span pixels(firstRow + static_cast<ptrdiff_t>(row) * step, tile.columns * sizeof(uint16_t));
    expandTwelveBits(packed.span().subspan(row * rowBytes, rowBytes), samplesOf<uint16_t>(pixels));
  }
}

class TileReader final : public SourceReader {
 public:
  TileReader(const TiledSource& source, const FrameLayout& layout, bool keepsOpen) : source_(source), layout_(layout) {
    for (const Tile& tile : source.tiles) {
      if (tile.rows == 0 || tile.top + tile.rows > layout.rows || tile.left + tile.columns > layout.columns) {
        throw std::out_of_range("a tile lies outside its frame");
      }
      kept_.push_back(keepsOpen ? InputFile::open(tile.file) : nullptr);
    }
  }

  void read(size_t frame, std::span<std::byte> destination) const override {
    const size_t sample = sizeOf(layout_.type);
    const auto step = static_cast<ptrdiff_t>(layout_.columns * sample);
    parallelFor(source_.tiles.size(), [&](size_t i) {
      const Tile& tile = source_.tiles[i];
      const auto input = kept_[i] ? kept_[i] : InputFile::open(tile.file);
      const size_t firstRow = tile.top + (tile.flipRows ? tile.rows - 1 : 0);
      const uint64_t start = source_.offset + frame * source_.stride;
      std::byte* const first = &destination[(firstRow * layout_.columns + tile.left) * sample];
      if (source_.hasTwelveBits) return readTwelveBits(*input, start, tile, first, tile.flipRows ? -step : step);
      readRows(input->descriptor(), start, tile.rows, tile.columns * sample, first, tile.flipRows ? -step : step);
    });
  }

 private:
  TiledSource source_;
  FrameLayout layout_;
  std::vector<std::shared_ptr<const InputFile>> kept_;
};

}  // namespace

std::unique_ptr<SourceReader> openRaw(const std::string& file, const RawSource& source, const FrameLayout& layout,
                                      bool keepsOpen) {
  return std::make_unique<RawReader>(file, source, sizeOf(layout.type), keepsOpen);
}

std::unique_ptr<SourceReader> openEncoded(const std::string& file, const EncodedSource& source) {
  return std::make_unique<EncodedReader>(file, source);
}

std::unique_ptr<SourceReader> openTiles(const TiledSource& source, const FrameLayout& layout, bool keepsOpen) {
  return std::make_unique<TileReader>(source, layout, keepsOpen);
}

}  // namespace fiducial
