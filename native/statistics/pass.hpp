#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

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

// One trip through the series, which adds every frame to totals that start as zero bytes.
struct Pass {
  const char* kernel;  // In statistics.cl.
  std::span<const std::byte> parameters;
  std::span<std::byte> totals;
  // What the kernel does, on the CPU.
  std::function<void(const Tile&)> addTile;
  // Adds a device's totals to these.
  std::function<void(std::span<const std::byte>)> merge;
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
