#include "integration/matrix.hpp"

#include <atomic>
#include <numbers>
#include <vector>

#include "integration/axis.hpp"
#include "support/parallel.hpp"

namespace fiducial::integration {
namespace {

using std::numbers::pi;

constexpr uint32_t kLongestSegmentQuads = LONGEST_SEGMENT / ENTRIES_PER_QUAD;
constexpr size_t kMostEntries = size_t{1} << 29;
constexpr size_t kTilesPerTask = 8;

Interval requireWidth(Interval range) {
  if (range.low < range.high) return range;
  throw Error("bad-option", range.low > range.high ? "Every pixel is masked, so there is nothing to integrate."
                                                   : "The pixels outside the mask span no range. Give one.");
}

Axis radialAxis(const Footprints& footprints, std::span<const uint8_t> mask, const Binning& binning) {
  Interval range = binning.radialRange ? *binning.radialRange : footprints.extent(mask);
  range.low = std::max(range.low, 0.0);
  return {requireWidth(range), binning.radialBins, range.low == 0, false};
}

// Also turns each pixel's azimuth by whole turns to lie about a given range.
Axis azimuthAxis(const Footprints& footprints, std::span<const uint8_t> mask, const Binning& binning) {
  const size_t bins = std::max<size_t>(binning.azimuthBins, 1);
  if (!binning.azimuthRange) {
    const Interval extent = binning.azimuthBins > 0 ? footprints.extent(mask) : Interval{-pi, pi};
    return {requireWidth({std::max(extent.low, -pi), std::min(extent.high, pi)}), bins, true, true};
  }
  const Interval range = *binning.azimuthRange;
  const double seam = (range.low + range.high) / 2 - pi;
  parallelRanges(footprints.centre.size(), size_t{1} << 16, [&](size_t begin, size_t end) {
    for (double& centre : footprints.centre.span().subspan(begin, end - begin)) {
      centre -= 2 * pi * std::floor((centre - seam) / (2 * pi));
    }
  });
  const bool isFullTurn = range.high - range.low > 2 * pi - 1e-9;
  return {range, bins, isFullTurn, isFullTurn};
}

// The entries of one tile that belong to one bin.
struct Group {
  uint32_t bin;
  uint32_t entries;

  uint32_t quads() const { return (entries + ENTRIES_PER_QUAD - 1) / ENTRIES_PER_QUAD; }
};

struct PixelFootprints {
  Footprints radial;
  Footprints azimuth;  // Empty where it makes no difference.
};

struct Source {
  const Matrix& matrix;
  std::span<const uint8_t> mask;
  const PixelFootprints& footprints;
  Axis radial;
  Axis azimuth;
};

// Sorts one tile's entries by bin, with a counter for each bin in the box that the tile reaches.
class TileSorter {
 public:
  explicit TileSorter(const Source& source) : source_(source) { pixels_.reserve(TILE_PIXELS); }

  // Gives the number of entries.
  size_t load(size_t tile) {
    const auto& [matrix, mask, footprints, radial, azimuth] = source_;
    const size_t top = tile / matrix.tilesAcross * TILE_ROWS;
    const size_t left = tile % matrix.tilesAcross * TILE_COLUMNS;
    const bool hasAzimuth = footprints.azimuth.centre.data() != nullptr;
    size_t entries = 0;
    pixels_.clear();
    Box box;
    for (size_t row = top; row < std::min(top + TILE_ROWS, matrix.rows); ++row) {
      for (size_t column = left; column < std::min(left + TILE_COLUMNS, matrix.columns); ++column) {
        const size_t at = row * matrix.columns + column;
        if (mask[at]) continue;
        const Span out = radial.spanOf(footprints.radial.centre[at], footprints.radial.reachAt(at));
        const Span round =
            hasAzimuth ? azimuth.spanOf(footprints.azimuth.centre[at], footprints.azimuth.reachAt(at)) : Span{0, 0};
        if (out.isEmpty() || round.isEmpty()) continue;
        pixels_.push_back({out, round, static_cast<uint32_t>(PLACE_IN_TILE(row - top, column - left))});
        box = {std::min(box.left, out.first), std::max(box.right, out.last), std::min(box.top, round.first),
               std::max(box.bottom, round.last)};
        entries += static_cast<size_t>(out.last - out.first + 1) * static_cast<size_t>(round.last - round.first + 1);
      }
    }
    box_ = box;
    counters_.assign(pixels_.empty() ? 0 : cellOf(box.bottom, box.right) + 1, 0);
    return entries;
  }

  std::vector<Group> groups() {
    // A pixel adds one where its bins begin and takes one after they end, so a running sum gives the counts.
    counters_.push_back(0);
    for (const Pixel& pixel : pixels_) {
      for (int sector = pixel.azimuth.first; sector <= pixel.azimuth.last; ++sector) {
        ++counters_[cellOf(sector, pixel.radial.first)];
        --counters_[cellOf(sector, pixel.radial.last) + 1];
      }
    }
    std::vector<Group> found;
    uint32_t entries = 0;
    for (int sector = box_.top; sector <= box_.bottom; ++sector) {
      for (int ring = box_.left; ring <= box_.right; ++ring) {
        entries += counters_[cellOf(sector, ring)];
        if (entries > 0) found.push_back({static_cast<uint32_t>(sector * rings() + ring), entries});
      }
    }
    return found;
  }

  void write(std::span<const Group> groups, uint32_t* into) {
    uint32_t start = 0;
    for (const Group& group : groups) {
      const int bin = static_cast<int>(group.bin);
      counters_[cellOf(bin / rings(), bin % rings())] = start;
      start += group.quads() * ENTRIES_PER_QUAD;
    }
    const Axis radial = source_.radial;
    const Axis azimuth = source_.azimuth;
    for (const Pixel pixel : pixels_) {
      for (int sector = pixel.azimuth.first; sector <= pixel.azimuth.last; ++sector) {
        const double ofSector =
            WHOLE_SHARE * (azimuth.shareBefore(pixel.azimuth, sector + 1) - azimuth.shareBefore(pixel.azimuth, sector));
        uint32_t* next = &counters_[cellOf(sector, pixel.radial.first)];
        // Rounding the running share, and not each part, leaves the parts adding up to the whole.
        const auto before = [&](int ring) {
          return static_cast<uint32_t>(ofSector * radial.shareBefore(pixel.radial, ring) + 0.5);
        };
        uint32_t given = before(pixel.radial.first);
        for (int ring = pixel.radial.first; ring <= pixel.radial.last; ++ring) {
          const uint32_t upTo = before(ring + 1);
          into[(*next++)++] = pixel.place << SHARE_BITS | (upTo - given);
          given = upTo;
        }
      }
    }
    // The padding names a pixel of its own segment, since any other might be invalid.
    for (const Group& group : groups) {
      const uint32_t padding = PLACE_OF(into[0]) << SHARE_BITS;
      std::fill(into + group.entries, into + group.quads() * ENTRIES_PER_QUAD, padding);
      into += group.quads() * ENTRIES_PER_QUAD;
    }
  }

 private:
  struct Pixel {
    Span radial;
    Span azimuth;
    uint32_t place;
  };

  // Inclusive.
  struct Box {
    int left = INT32_MAX;
    int right = -1;
    int top = INT32_MAX;
    int bottom = -1;
  };

  int rings() const { return static_cast<int>(source_.radial.bins()); }
  size_t cellOf(int sector, int ring) const {
    return static_cast<size_t>((sector - box_.top) * (box_.right - box_.left + 1) + ring - box_.left);
  }

  const Source& source_;
  std::vector<Pixel> pixels_;
  Box box_;
  std::vector<uint32_t> counters_;
};

using TileGroups = std::vector<std::vector<Group>>;

TileGroups findGroups(const Source& source, size_t tiles) {
  TileGroups groups(tiles);
  std::atomic<size_t> entries = 0;
  parallelRanges(tiles, kTilesPerTask, [&](size_t begin, size_t end) {
    TileSorter sorter(source);
    for (size_t tile = begin; tile < end; ++tile) {
      if ((entries += sorter.load(tile)) > kMostEntries) {
        throw Error("bad-option", "The bins are so fine that they cut the pixels into more than " +
                                      std::to_string(kMostEntries) +
                                      " pieces. Take fewer bins, or do not split pixels.");
      }
      groups[tile] = sorter.groups();
    }
  });
  return groups;
}

void layOutSegments(const TileGroups& groups, size_t bins, Matrix& matrix) {
  std::vector<uint32_t> nextSlot(bins);
  for (const auto& tile : groups) {
    for (const Group& group : tile) nextSlot[group.bin] += divideUp(group.quads(), kLongestSegmentQuads);
  }
  matrix.binStarts = Buffer<uint32_t>(bins + 1);
  for (size_t bin = 0; bin < bins; ++bin) {
    matrix.binStarts[bin + 1] = matrix.binStarts[bin] + std::exchange(nextSlot[bin], matrix.binStarts[bin]);
  }

  matrix.tileStarts = Buffer<uint32_t>(groups.size() + 1);
  matrix.slots = Buffer<uint32_t>(matrix.binStarts[bins]);
  matrix.segmentStarts = Buffer<uint32_t>(matrix.segments() + 1);
  matrix.segmentBins = Buffer<uint32_t>(matrix.segments());
  uint32_t segment = 0;
  for (size_t tile = 0; tile < groups.size(); ++tile) {
    for (const Group& group : groups[tile]) {
      for (uint32_t taken = 0; taken < group.quads(); taken += kLongestSegmentQuads, ++segment) {
        matrix.slots[segment] = nextSlot[group.bin]++;
        matrix.segmentBins[segment] = group.bin;
        matrix.segmentStarts[segment + 1] =
            matrix.segmentStarts[segment] + std::min(kLongestSegmentQuads, group.quads() - taken);
      }
    }
    matrix.tileStarts[tile + 1] = segment;
  }
}

}  // namespace

Matrix::Matrix(const cpu::Placement& placement, std::span<const uint8_t> mask, const Binning& binning)
    : rows(placement.rows),
      columns(placement.columns),
      tilesAcross(divideUp(columns, TILE_COLUMNS)),
      radialBins(binning.radialBins) {
  const bool needsAzimuth = binning.azimuthBins > 0 || binning.azimuthRange;
  const PixelFootprints footprints{
      footprintsOf(placement, binning.coordinate, binning.split),
      needsAzimuth ? footprintsOf(placement, Coordinate::Azimuth, binning.split) : Footprints{}};
  const Source source{*this, mask, footprints, radialAxis(footprints.radial, mask, binning),
                      azimuthAxis(footprints.azimuth, mask, binning)};
  radialRange = source.radial.range();
  azimuthRange = source.azimuth.range();

  const TileGroups groups = findGroups(source, tilesAcross * divideUp(rows, TILE_ROWS));
  layOutSegments(groups, source.radial.bins() * source.azimuth.bins(), *this);
  if (segments() == 0) throw Error("bad-option", "No pixel outside the mask lies in the range to integrate.");

  entries = Buffer<uint32_t>(size_t{segmentStarts[segments()]} * ENTRIES_PER_QUAD);
  parallelRanges(tiles(), kTilesPerTask, [&](size_t begin, size_t end) {
    TileSorter sorter(source);
    for (size_t tile = begin; tile < end; ++tile) {
      sorter.load(tile);
      sorter.write(groups[tile], entries.data() + size_t{segmentStarts[tileStarts[tile]]} * ENTRIES_PER_QUAD);
    }
  });
}

}  // namespace fiducial::integration
