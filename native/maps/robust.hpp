#pragma once

#include <functional>
#include <span>

#include "maps/image.hpp"

// Statistics that a minority of wild values does not move. All of them pass over NaN, and give NaN for no values.
namespace fiducial::maps {

// A normal distribution's σ over its median absolute deviation.
inline constexpr double kSigmaPerMad = 1.4826;

// Interpolated as NumPy does. Reorders `values`.
float quantileOf(std::span<float> values, double share);

// The median of at most some ten thousand values, spread over the pixels.
double typicalOf(size_t pixels, const std::function<double(size_t)>& valueAt);

// Each pixel's median over `reach` pixels either way along its line.
Image runningMedian(const Image& image, const Lines& lines, size_t reach);

// The running median along rows, and then along columns. It keeps ramps and the edges and corners of chips, and
// drops lines and clusters up to seven pixels wide.
Image localLevel(const Image& image);

// One value for each block of some 32 × 32 pixels.
class Blocks {
 public:
  // `summarise` takes a block's values, none of them NaN, and may reorder them.
  Blocks(const Image& image, const std::function<double(std::span<float>)>& summarise);
  static Blocks quantiles(const Image& image, double share);

  // Gives each block the largest value among it and its neighbours, so that the rim of a noisier chip is safe.
  Blocks widened() &&;

  float operator[](size_t pixel) const;

 private:
  Grid grid_;
  Image values_;
};

}  // namespace fiducial::maps
