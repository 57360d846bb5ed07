#pragma once

#include <span>
#include <vector>

#include "maps/defects.hpp"

namespace fiducial::maps {

struct RobustSeries : ClippedSeries {
  double typicalVariance = 0;

  // A pixel that is left with one sample borrows the others' variance.
  double varianceOfMean(size_t pixel) const {
    return count[pixel] == 0 ? NAN : (count[pixel] > 1 ? variance[pixel] : typicalVariance) / count[pixel];
  }
};

struct DarkPlanes {
  std::span<float> dark;
  std::span<float> darkVariance;
  std::span<float> noise;
  std::span<float> noiseVariance;
};

void fillDark(const RobustSeries& darks, const DarkPlanes& planes);

struct FlatSettings {
  std::span<const uint32_t> defects;
  LineNumbers doublePixels;
  double flicker = 0;  // The relative variance of the light from frame to frame.
  std::vector<double> linearity;
  double shapeWidth = 0;  // In pixels, where the light's shape is taken out.
};

struct FlatPlanes {
  std::span<float> flat;
  std::span<float> variance;
  std::span<float> illumination;  // Empty where the light's shape stays in the flat.
};

// A divisor whose median over the sound pixels is 1. It is 0, which makes a pixel invalid, where that is dead.
void fillFlat(const Grid& grid, const RobustSeries& darks, const RobustSeries& flats, const FlatSettings& settings,
              const FlatPlanes& planes);

// Of a series of flats.
struct Overload {
  size_t present = 0;  // Pixels with any sample.
  size_t marked = 0;   // Those that are saturated in more than a few frames.
  double ceiling = -INFINITY;
  size_t atCeiling = 0;
};

Overload overloadOf(const ClippedSeries& flats);

}  // namespace fiducial::maps
