#pragma once

#include "maps/image.hpp"
#include "statistics/median.hpp"

namespace fiducial::statistics {

struct ClipSettings {
  double sigmas = 0;
  double quantum = 1;  // What one photon adds to a sample, should the samples prove to be counts.
  // Whether a pixel's σ is at least its neighbours' typical one, which a few frames give far better than its own.
  bool poolsNoise = false;
  // Scaled samples that happen to be whole numbers do not lie 1 apart.
  bool isScaled = false;
};

// What the samples are like.
struct Character {
  bool isWhole = false;
  bool isCounting = false;
};

struct Windows {
  Buffer<std::byte> planes;  // As gatherMoments takes them.
  Character character;
};

// For each pixel, the values within so many robust σ of its median.
Windows clipWindows(SampleType type, const maps::Grid& grid, std::span<const std::byte> moments,
                    std::span<const Middle> middles, std::span<const Middle> distances, const ClipSettings& settings);

// The same window for every pixel.
Buffer<std::byte> evenWindows(SampleType type, size_t pixels, double low, double high);

}  // namespace fiducial::statistics
