#include "codecs/packed_cbf.hpp"

#include <bit>
#include <cstdint>
#include <type_traits>

#include "codecs/byte_order.hpp"

namespace fiducial {
namespace {

// The last code of each version stands for a whole difference.
constexpr unsigned kWhole = 65;
constexpr unsigned kWidths[] = {0, 4, 5, 6, 7, 8, 16, kWhole};
constexpr unsigned kWidthsOfVersion2[] = {0, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, kWhole};

// Gives the differences in turn. They come in runs of one width.
class Differences {
 public:
  Differences(ByteCursor bytes, const PackedCbfLayout& layout) : bits_(bytes), layout_(layout) {}

  uint32_t next() {
    if (left_ == 0) {
      left_ = size_t{1} << bits_.next(3);
      width_ = layout_.isVersion2 ? kWidthsOfVersion2[bits_.next(4)] : kWidths[bits_.next(3)];
    }
    --left_;
    if (width_ != kWhole) return bits_.nextSigned(width_);
    if (!layout_.isFlat) return bits_.next(8 * static_cast<unsigned>(layout_.sampleBytes));
    const uint32_t lowest = bits_.next(32);
    bits_.next(32);
    bits_.next(1);
    return lowest;
  }

 private:
  BitCursor bits_;
  const PackedCbfLayout& layout_;
  size_t left_ = 0;
  unsigned width_ = 0;
};

// The rounded mean of the earlier neighbours of a pixel that is not in the first row of its layer. `behind` is the
// distance to the layer before, or 0 if that does not count. The writer lets the sum wrap round, and takes it as
// signed.
template <typename Sample>
uint32_t meanAround(const Sample* pixel, size_t column, size_t columns, size_t behind) {
  uint32_t sum = 0;
  unsigned count = 0;
  const auto add = [&](const Sample* neighbour, const Sample* itsTwin) {
    sum += *neighbour;
    if (behind > 0) sum += *(itsTwin - behind);
    count += behind > 0 ? 2 : 1;
  };
  const Sample* above = pixel - columns;
  add(above, above);
  if (column > 0) add(pixel - 1, pixel);
  if (column + 1 < columns) add(above + 1, above + 1);
  if (column > 0 && column + 1 < columns) add(above - 1, above - 1);
  const auto wrapped = static_cast<uint32_t>(static_cast<std::make_signed_t<Sample>>(sum));
  return static_cast<uint32_t>(static_cast<int32_t>(wrapped + count / 2) >> std::countr_zero(count));
}

template <typename Sample>
void decodeAs(Differences differences, const PackedCbfLayout& layout, std::span<Sample> pixels) {
  const size_t columns = layout.columns, layer = columns * layout.layerRows;
  for (size_t start = 0; start < pixels.size(); start += columns) {
    const bool isFirstRow = start % layer == 0;
    const size_t behind = start >= layer && !layout.areLayersIndependent ? layer : 0;
    for (size_t column = 0, i = start; column < columns; ++column, ++i) {
      const uint32_t predicted = i == 0          ? 0
                                 : layout.isFlat ? pixels[i - 1]
                                 : !isFirstRow   ? meanAround(&pixels[i], column, columns, behind)
                                 : column > 0    ? pixels[i - 1]
                                                 : pixels[i - layer];
      pixels[i] = static_cast<Sample>(predicted + differences.next());
    }
  }
}

}  // namespace

void decodePackedCbf(std::span<const std::byte> encoded, const PackedCbfLayout& layout, std::span<std::byte> output) {
  const size_t pixels = output.size() / layout.sampleBytes;
  ByteCursor cursor(encoded);
  if (cursor.next<uint64_t>() != pixels || pixels % (layout.columns * layout.layerRows) != 0) {
    throw CorruptData("its packed data claim another number of pixels than its header");
  }
  if (layout.columns < 2 && !layout.isFlat) throw CorruptData("a packed image needs two columns");
  // The least value, the largest, and a word that is reserved.
  cursor.take(3 * sizeof(uint64_t));
  const Differences differences(cursor, layout);
  if (layout.sampleBytes == 1) return decodeAs(differences, layout, samplesOf<uint8_t>(output));
  if (layout.sampleBytes == 2) return decodeAs(differences, layout, samplesOf<uint16_t>(output));
  decodeAs(differences, layout, samplesOf<uint32_t>(output));
}

}  // namespace fiducial
