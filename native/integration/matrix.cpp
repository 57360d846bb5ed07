#include "integration/matrix.hpp"

#include <atomic>
#include <numbers>
#include <vector>

#include "integration/tile_sorter.hpp"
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

bool isOnSample(Coordinate coordinate) {
  return coordinate == Coordinate::InPlane || coordinate == Coordinate::OutOfPlane;
}

Coordinate secondOf(Coordinate first) {
  if (!isOnSample(first)) return Coordinate::Azimuth;
  return first == Coordinate::InPlane ? Coordinate::OutOfPlane : Coordinate::InPlane;
}

Interval radialCover(const Footprints& footprints, std::span<const uint8_t> mask, const Binning& binning) {
  // A footprint near the beam reaches 0 in the radius, and any length in d.
  if (binning.isLogarithmic || binning.coordinate == Coordinate::InverseSine) return footprints.positiveCentres(mask);
  const Interval extent = footprints.extent(mask);
  return {isOnSample(binning.coordinate) ? extent.low : std::max(extent.low, 0.0), extent.high};
}

Interval azimuthCover(const Footprints& footprints, std::span<const uint8_t> mask, const Binning& binning) {
  const Interval extent = footprints.extent(mask);
  return isOnSample(binning.coordinate) ? extent : Interval{std::max(extent.low, -pi), std::min(extent.high, pi)};
}

Axis radialAxis(const Footprints& footprints, std::span<const uint8_t> mask, const Binning& binning) {
  Interval range = binning.radialRange ? *binning.radialRange : radialCover(footprints, mask, binning);
  if (binning.isLogarithmic) return Axis::logarithmic(requireWidth(range), binning.radialBins);
  if (isOnSample(binning.coordinate)) return {requireWidth(range), binning.radialBins, false, false};
  range.low = std::max(range.low, 0.0);
  return {requireWidth(range), binning.radialBins, range.low == 0, false};
}

// Also turns each pixel's azimuth by whole turns to lie about a given range.
Axis azimuthAxis(const Footprints& footprints, std::span<const uint8_t> mask, const Binning& binning) {
  if (!binning.sectors.empty()) return Axis::ofSectors(binning.sectors);
  const size_t bins = std::max<size_t>(binning.azimuthBins, 1);
  if (isOnSample(binning.coordinate)) {
    return {requireWidth(binning.azimuthRange ? *binning.azimuthRange : footprints.extent(mask)), bins, false, false};
  }
  if (!binning.azimuthRange) {
    const Interval extent = binning.azimuthBins > 0 ? azimuthCover(footprints, mask, binning) : Interval{-pi, pi};
    return {requireWidth(extent), bins, true, true};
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

Cover coverOf(const cpu::Placement& placement, std::span<const uint8_t> mask, const Binning& binning) {
  const auto measured = [&](Coordinate each) { return footprintsOf(placement, each, binning.split, binning.sample); };
  const bool hasSecond = binning.azimuthBins > 0 || isOnSample(binning.coordinate);
  return {radialCover(measured(binning.coordinate), mask, binning),
          hasSecond ? azimuthCover(measured(secondOf(binning.coordinate)), mask, binning) : Interval{-pi, pi}};
}

Matrix::Matrix(const cpu::Placement& placement, std::span<const uint8_t> mask, const Binning& binning)
    : rows(placement.rows),
      columns(placement.columns),
      tilesAcross(divideUp(columns, TILE_COLUMNS)),
      radialBins(binning.radialBins) {
  const bool needsAzimuth = binning.azimuthBins > 0 || binning.azimuthRange || !binning.sectors.empty() ||
                            binning.split == Split::Polygon || isOnSample(binning.coordinate);
  const auto measured = [&](Coordinate each) { return footprintsOf(placement, each, binning.split, binning.sample); };
  const PixelFootprints footprints{measured(binning.coordinate),
                                   needsAzimuth ? measured(secondOf(binning.coordinate)) : Footprints{}};
  const Source source{*this, mask, footprints, radialAxis(footprints.radial, mask, binning),
                      azimuthAxis(footprints.azimuth, mask, binning)};
  radialRange = source.radial.range();
  azimuthRange = source.azimuth.range();

  const TileGroups groups = findGroups(source, tilesAcross * divideUp(rows, TILE_ROWS));
  layOutSegments(groups, source.radial.bins() * source.azimuth.bins(), *this);
  if (segments() == 0) return;

  if (binning.measuresScatter) {
    // Neighbours are compared along a line, which needs an even measure of the radius.
    const bool isEven = !isOnSample(binning.coordinate) && binning.coordinate != Coordinate::InverseSine;
    order = isEven ? orderByRadius(footprints.radial, mask, rows, columns)
                   : orderByRadius(footprintsOf(placement, Coordinate::TwoTheta, Split::None), mask, rows, columns);
  }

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
