#pragma once

#include <optional>
#include <vector>

#include "integration/footprints.hpp"
#include "integration/scatter.hpp"
#include "kernels/integration_layout.h"

namespace fiducial::integration {

// A range that is left out is what the pixels outside the mask cover.
struct Binning {
  Coordinate coordinate = Coordinate::TwoTheta;
  Split split = Split::None;
  size_t radialBins = 0;
  std::optional<Interval> radialRange;
  bool isLogarithmic = false;
  // The second axis is the azimuth or, for one part of q on a sample, the other part.
  size_t azimuthBins = 0;                // Zero for a 1D pattern.
  std::optional<Interval> azimuthRange;  // At most a full turn, which may cross ±π.
  std::vector<Interval> sectors;         // In place of those two.
  SampleAxes sample{};
  bool measuresScatter = false;
};

// What the pixels outside the mask cover, whatever ranges are asked for. A range that they do not have falls.
struct Cover {
  Interval radial;
  Interval azimuth;
};

Cover coverOf(const cpu::Placement& placement, std::span<const uint8_t> mask, const Binning& binning);

// Every pixel's share of every bin. Bins are numbered along the radius first.
//
// The image is cut into tiles, and a tile's entries into segments that each belong to one bin. A back end holds a
// tile in fast memory, adds up each of its segments into that segment's slot, and then adds up each bin's slots.
// No sum is shared between threads and the order is fixed, so every device gives the same bits.
// One without segments has no pixel in its range, and must not be integrated with.
struct Matrix {
  Matrix(const cpu::Placement& placement, std::span<const uint8_t> mask, const Binning& binning);

  size_t tiles() const { return tileStarts.size() - 1; }
  size_t segments() const { return slots.size(); }
  size_t bins() const { return binStarts.size() - 1; }

  size_t rows;
  size_t columns;
  size_t tilesAcross;
  size_t radialBins;
  Interval radialRange;
  Interval azimuthRange;

  // Each list of starts ends with the total.
  Buffer<uint32_t> tileStarts;     // Each tile's first segment.
  Buffer<uint32_t> segmentStarts;  // Each segment's first quad of entries.
  Buffer<uint32_t> entries;
  Buffer<uint32_t> segmentBins;
  Buffer<uint32_t> slots;      // Where each segment's sums go.
  Buffer<uint32_t> binStarts;  // Each bin's first slot.
  RadialOrder order;           // Empty unless the scatter is measured.
};

}  // namespace fiducial::integration
