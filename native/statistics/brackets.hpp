#pragma once

#include <numeric>

#include "statistics/formulas.hpp"
#include "statistics/pass.hpp"
#include "support/buffer.hpp"
#include "support/parallel.hpp"

namespace fiducial::statistics {

// For each pixel, the keys between which its two middle samples lie. Each pass counts the samples into bins and
// narrows the bracket to one bin. The bins have a fixed budget, and so memory does not depend on the frames' number.
// As pixels are settled the others get more bins; one pass settles most counting data.
template <typename Sample>
class Brackets {
  using S = Statistics<Sample>;
  using Key = typename S::order_t;

 public:
  explicit Brackets(size_t pixels) : pixels_(pixels), planes_(S::BRACKET_PLANES * pixels), upper_(pixels) {}

  void set(size_t pixel, Key low, Key high, Key centre) const {
    plane(S::BRACKET_LOW)[pixel] = low;
    plane(S::BRACKET_HIGH)[pixel] = upper_[pixel] = high;
    plane(S::BRACKET_CENTRE)[pixel] = centre;
  }

  // The two middle keys, once the pixel is settled. They are the same for an odd count.
  Key lower(size_t pixel) const { return plane(S::BRACKET_LOW)[pixel]; }
  Key upper(size_t pixel) const { return upper_[pixel]; }

  std::span<const std::byte> parameters() const { return std::as_bytes(planes_.span()); }

  struct Layout {
    size_t bytes;
    size_t passesLeft;  // At most, and none when all pixels are settled.
  };

  Layout layOutBins() const {
    std::array<size_t, 8 * sizeof(Key) + 1> pixelsOfWidth{};
    for (size_t i = 0; i < pixels_; ++i) ++pixelsOfWidth[widthOf(i)];
    size_t widest = pixelsOfWidth.size() - 1;
    while (widest > 0 && pixelsOfWidth[widest] == 0) --widest;
    const size_t budget = std::clamp(32 * pixels_, size_t{1} << 24, size_t{1} << 27);
    size_t bits = kMostBits;
    while (bits > 1 && binsFor(pixelsOfWidth, bits) > budget) --bits;

    size_t bins = 0;
    for (size_t i = 0; i < pixels_; ++i) {
      plane(S::BRACKET_SHIFT)[i] = static_cast<Key>(std::max(widthOf(i), bits) - bits);
      plane(S::BRACKET_FIRST_BIN)[i] = static_cast<Key>(bins);
      bins += binsAt(i);
    }
    if (bins > UINT32_MAX) throw Error("out-of-memory", "These frames are too large to take their median.");
    return {divideUp(S::EXTREME_PLANES * pixels_ * sizeof(Key) + bins * sizeof(uint32_t), 8) * 8,
            divideUp(widest, bits)};
  }

  Band bandOf(size_t begin, size_t end) const {
    Band band{slicesOfPlanes(S::BRACKET_PLANES, pixels_, sizeof(Key), begin, end),
              slicesOfPlanes(S::EXTREME_PLANES, pixels_, sizeof(Key), begin, end)};
    const Key* firstBins = plane(S::BRACKET_FIRST_BIN);
    band.totals.push_back({S::EXTREME_PLANES * pixels_ * sizeof(Key) + firstBins[begin] * sizeof(uint32_t),
                           (firstBins[end - 1] + binsAt(end - 1) - firstBins[begin]) * sizeof(uint32_t)});
    return band;
  }

  // Adds a tile as countSamples and countDistances of statistics.cl do.
  template <typename Stored>
  void addTile(const Tile& tile, const typename Formulas<Stored>::Rules& rules, bool ofDistances,
               std::span<std::byte> totals) const {
    bool isSettled = true;
    for (size_t i = 0; i < tile.pixels; ++i) isSettled &= spanOf(tile.firstPixel + i) == 0;
    if (isSettled) return;
    uint32_t* bins = binsOf(totals).data();
    for (size_t frame = 0; frame < tile.frames; ++frame) {
      Key keys[kTilePixels];
      uint flags[kTilePixels];
      uint32_t chosen[kTilePixels];
      findKeys<Stored>(tile, frame, rules, ofDistances, plane(S::BRACKET_CENTRE) + tile.firstPixel, keys, flags);
      chooseBins(keys, flags, tile.pixels, planes_.data() + tile.firstPixel,
                 extremesOf(totals).data() + tile.firstPixel, pixels_, chosen);
      for (size_t i = 0; i < tile.pixels; ++i) ++bins[chosen[i]];
    }
  }

  void merge(std::span<std::byte> totals, std::span<const std::byte> part) const {
    const auto combine = [](auto into, auto from, auto operation) {
      parallelRanges(into.size(), size_t{1} << 16, [&](size_t begin, size_t end) {
        std::transform(&into[begin], into.data() + end, &from[begin], &into[begin], operation);
      });
    };
    combine(extremesOf(totals), viewAs<const Key>(part), S::largerKey);
    combine(binsOf(totals), viewAs<const uint32_t>(part.subspan(extremesOf(totals).size_bytes())), std::plus());
  }

  void narrow(size_t pixel, size_t samples, std::span<std::byte> totals) const {
    if (spanOf(pixel) == 0) return;
    const Key low = lower(pixel);
    const Key shift = plane(S::BRACKET_SHIFT)[pixel];
    const uint32_t* own = &binsOf(totals)[plane(S::BRACKET_FIRST_BIN)[pixel]];
    const std::span inside(own + S::BIN_INSIDE, (spanOf(pixel) >> shift) + 1);
    const auto extreme = [&](size_t which) { return extremesOf(totals)[which * pixels_ + pixel]; };
    const Key least = ~extreme(S::EXTREME_LEAST);
    const Key most = extreme(S::EXTREME_MOST);

    const size_t rank = (samples - 1) / 2;
    size_t seen = own[S::BIN_BELOW];
    if (seen > rank || std::accumulate(inside.begin(), inside.end(), seen) <= rank) {
      throw Error("unreadable-file", "The frames changed while they were being read.");
    }
    Key bin = 0;
    while ((seen += inside[bin]) <= rank) ++bin;
    const Key start = low + (bin << shift);
    const Key from = std::max(least, start);
    const Key to = start + std::min<Key>(most - start, (Key{1} << shift) - 1);
    if (shift > 0 && least != most) {
      // A bracket of one key would pass for settled, and the upper middle key is not known yet.
      return from < to ? reset(pixel, from, to) : from > 0 ? reset(pixel, from - 1, to) : reset(pixel, 0, 1);
    }
    reset(pixel, from, from);
    if (seen > samples / 2) return;
    const auto next = std::find_if(inside.begin() + bin + 1, inside.end(), [](uint32_t count) { return count > 0; });
    upper_[pixel] = next == inside.end() ? ~extreme(S::EXTREME_NEXT) : low + static_cast<Key>(next - inside.begin());
  }

 private:
  static constexpr size_t kMostBits = 10;

  Key* plane(size_t which) const { return &planes_[which * pixels_]; }
  Key spanOf(size_t pixel) const { return plane(S::BRACKET_HIGH)[pixel] - lower(pixel); }
  size_t widthOf(size_t pixel) const { return static_cast<size_t>(std::bit_width(spanOf(pixel))); }
  size_t binsAt(size_t pixel) const { return S::BIN_INSIDE + 1 + (spanOf(pixel) >> plane(S::BRACKET_SHIFT)[pixel]); }
  void reset(size_t pixel, Key low, Key high) const { set(pixel, low, high, plane(S::BRACKET_CENTRE)[pixel]); }

  std::span<Key> extremesOf(std::span<std::byte> totals) const {
    return viewAs<Key>(totals).first(S::EXTREME_PLANES * pixels_);
  }
  std::span<uint32_t> binsOf(std::span<std::byte> totals) const {
    return viewAs<uint32_t>(totals.subspan(extremesOf(totals).size_bytes()));
  }

  static size_t binsFor(std::span<const size_t> pixelsOfWidth, size_t bits) {
    size_t bins = 0;
    for (size_t width = 0; width < pixelsOfWidth.size(); ++width) bins += pixelsOfWidth[width] << std::min(width, bits);
    return bins;
  }

  template <typename Stored>
  FIDUCIAL_VECTORISED static void findKeys(const Tile& tile, size_t frame, const typename Formulas<Stored>::Rules rules,
                                           bool ofDistances, const Key* centres, Key* __restrict keys,
                                           uint* __restrict flags) {
    const Stored* stored = tile.samplesOf<Stored>(frame);
    const size_t pixels = tile.pixels;
    const int isCorrected = tile.isCorrected;
    std::copy_n(tile.flags[frame], pixels, flags);
    if (!isCorrected) {
      for (size_t i = 0; i < pixels; ++i) {
        flags[i] = Statistics<Stored>::flagsOfSample(static_cast<Sample>(stored[i]), flags[i], 0, &rules);
      }
    }
    if (ofDistances) {
      for (size_t i = 0; i < pixels; ++i) keys[i] = S::keyOfDistance(static_cast<Sample>(stored[i]), centres[i]);
    } else {
      for (size_t i = 0; i < pixels; ++i) keys[i] = S::keyOf(static_cast<Sample>(stored[i]));
    }
  }

  FIDUCIAL_VECTORISED static void chooseBins(const Key* keys, const uint* flags, size_t pixels, const Key* brackets,
                                             Key* extremes, size_t planeStep, uint32_t* chosen) {
    Key* least = extremes + S::EXTREME_LEAST * planeStep;
    Key* most = extremes + S::EXTREME_MOST * planeStep;
    Key* next = extremes + S::EXTREME_NEXT * planeStep;
#pragma GCC ivdep
    for (size_t i = 0; i < pixels; ++i) {
      const Key low = brackets[S::BRACKET_LOW * planeStep + i];
      const Key high = brackets[S::BRACKET_HIGH * planeStep + i];
      const auto added = S::addToExtremes({least[i], most[i], next[i]}, keys[i], flags[i], low, high);
      least[i] = added.least;
      most[i] = added.most;
      next[i] = added.next;
      chosen[i] = static_cast<uint32_t>(brackets[S::BRACKET_FIRST_BIN * planeStep + i]) +
                  S::binOf(keys[i], flags[i], low, high, brackets[S::BRACKET_SHIFT * planeStep + i]);
    }
  }

  size_t pixels_;
  Buffer<Key> planes_;
  Buffer<Key> upper_;
};

}  // namespace fiducial::statistics
