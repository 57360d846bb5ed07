#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "kernels/formulas.hpp"
#include "support/sample_type.hpp"

namespace fiducial::statistics {

// The totals of this many pixels stay in the first-level cache while a batch of frames goes by.
inline constexpr size_t kTilePixels = 1024;
inline constexpr size_t kMostFramesPerBatch = 64;

// Some neighbouring pixels in each frame of a batch.
struct Tile {
  size_t firstPixel;
  size_t pixels;
  size_t frames;
  bool isCorrected;  // Corrected samples have flags of their own; raw ones share their pixels'.
  std::array<const std::byte*, kMostFramesPerBatch> samples{};
  std::array<const uint8_t*, kMostFramesPerBatch> flags{};

  template <typename Stored>
  const Stored* samplesOf(size_t frame) const {
    return reinterpret_cast<const Stored*>(samples[frame]);
  }
};

// Some bytes of a pass's parameters or totals.
struct Slice {
  size_t offset;
  size_t bytes;
};

// What the pixels `begin` to `end` - 1 have of `planes` planes that follow one another.
inline std::vector<Slice> slicesOfPlanes(size_t planes, size_t pixels, size_t pixelBytes, size_t begin, size_t end) {
  std::vector<Slice> slices;
  for (size_t plane = 0; plane < planes; ++plane)
    slices.push_back({(plane * pixels + begin) * pixelBytes, (end - begin) * pixelBytes});
  return slices;
}

// Joined in this order, the slices are the parameters and the totals of some neighbouring pixels alone.
struct Band {
  std::vector<Slice> parameters;
  std::vector<Slice> totals;
};

// One trip through the series, which adds every frame to totals that start as zero bytes.
struct Pass {
  const char* kernel;  // In statistics.cl.
  std::span<const std::byte> parameters;
  std::span<std::byte> totals;
  // What the kernel does, on the CPU.
  std::function<void(const Tile&)> addTile;
  // Adds a device's totals to these.
  std::function<void(std::span<const std::byte>)> merge;
  // For a device that cannot hold all the pixels' in one buffer.
  std::function<Band(size_t begin, size_t end)> band;
};

// A series' samples: the raw values, or floats where the correction is no straight line.
struct Samples {
  SampleType type;
  size_t pixels;
  Validity validity;
  // Runs a pass, which is `share` of the work that is left in the job's present stage.
  std::function<void(const Pass&, double share)> run;
};

}  // namespace fiducial::statistics
