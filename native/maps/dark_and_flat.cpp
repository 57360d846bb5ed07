#include "maps/dark_and_flat.hpp"

#include "maps/double_pixels.hpp"
#include "maps/illumination.hpp"
#include "maps/robust.hpp"

namespace fiducial::maps {
namespace {

// What the linearity correction multiplies a signal by or, for its slope, a small change of it.
double linearityAt(std::span<const double> coefficients, double signal, bool isSlope) {
  double sum = 1;
  double power = 1;
  for (size_t i = 0; i < coefficients.size(); ++i) {
    sum += (isSlope ? static_cast<double>(i + 2) : 1) * coefficients[i] * (power *= signal);
  }
  return sum;
}

// NaN stays NaN.
double atLeastZero(double value) { return value <= 0 ? 0 : value; }

}  // namespace

void fillDark(const RobustSeries& darks, const DarkPlanes& planes) {
  forEachPixel(darks.mean.size(), [&](size_t i) {
    planes.dark[i] = static_cast<float>(darks.mean[i]);
    planes.darkVariance[i] = static_cast<float>(darks.varianceOfMean(i));
    planes.noise[i] = static_cast<float>(std::sqrt(darks.variance[i]));
    planes.noiseVariance[i] = static_cast<float>(darks.variance[i] / (2 * (darks.count[i] - 1.0)));
  });
}

void fillFlat(const Grid& grid, const RobustSeries& darks, const RobustSeries& flats, const FlatSettings& settings,
              const FlatPlanes& planes) {
  const auto rawAt = [&](size_t i) { return flats.mean[i] - darks.mean[i]; };
  const Image signal(grid, [&](size_t i) { return rawAt(i) * linearityAt(settings.linearity, rawAt(i), false); });
  if (!planes.illumination.empty()) {
    DoublePixels doubles(grid);
    doubles.addKnown(settings.doublePixels);
    const Image plain(grid, [&](size_t i) { return settings.defects[i] || doubles.areaOf(i) > 1 ? NAN : signal[i]; });
    fitIllumination(grid, plain.values.span(), settings.shapeWidth, planes.illumination);
  }
  const auto lightAt = [&](size_t i) -> double { return planes.illumination.empty() ? 1 : planes.illumination[i]; };
  const Image sound(grid, [&](size_t i) { return settings.defects[i] ? NAN : signal[i] / lightAt(i); });
  const double median = quantileOf(sound.values.span(), 0.5);
  forEachPixel(grid.pixels(), [&](size_t i) {
    const double level = median * lightAt(i);
    planes.flat[i] = settings.defects[i] & Dead ? 0 : static_cast<float>(atLeastZero(signal[i]) / level);
    const double own = atLeastZero(flats.varianceOfMean(i) - settings.flicker * (rawAt(i) * rawAt(i)) / flats.count[i]);
    const double ofDark = darks.varianceOfMean(i);
    const double scale = linearityAt(settings.linearity, rawAt(i), true) / level;
    planes.variance[i] = static_cast<float>((own + (std::isnan(ofDark) ? 0 : ofDark)) * (scale * scale));
  });
}

Overload overloadOf(const ClippedSeries& flats) {
  Overload overload;
  for (size_t i = 0; i < flats.count.size(); ++i) {
    overload.present += flats.count[i] > 0 || flats.saturated[i] > 0;
    overload.marked += flats.saturated[i] > 0.1 * flats.count[i];
    if (flats.max[i] > overload.ceiling) {
      overload.ceiling = flats.max[i];
      overload.atCeiling = 0;
    }
    overload.atCeiling += flats.max[i] == overload.ceiling;
  }
  return overload;
}

}  // namespace fiducial::maps
