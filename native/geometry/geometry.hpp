#pragma once

#include <span>
#include <vector>

#include "geometry/placement.hpp"

namespace fiducial::cpu {

// Which differences between the pixels' areas count. Without one, those pixels are as large as the plane's.
struct Areas {
  bool ofDistortion;  // Also those of a table of corners.
  bool ofPanels;      // A panel's own pixel size, and its larger rows and columns.
};

// Relative to an undistorted pixel at the foot of the plane's normal, times `factor`.
void fillSolidAngle(const Placement& placement, double factor, Areas areas, std::span<float> map);
void fillPolarization(const Placement& placement, double factor, double axisOffset, std::span<float> map);
// Either map may be empty.
void fillAngles(const Placement& placement, std::span<float> twoTheta, std::span<float> azimuth);
// Twelve values for each pixel.
void fillCorners(const Placement& placement, std::span<float> corners);

struct CornerSurvey {
  Local middle;  // Of the box that holds all corners.
  size_t unplaced;
};

// A pixel with no area, or with a corner that is no number, has no place: all its corners become NaN.
CornerSurvey surveyCorners(std::span<float> corners);

// Whether a table is flat and seamless, with one height for each row and one width for each column.
bool hasProfiles(std::span<const float> corners, size_t width, double tolerance);

// How far a pixel's centre lies from its place in `other` at most, in the shorter sides of its panel's pixels.
// Pixels that have no place in either are passed over.
double largestShift(const Placement& placement, const Placement& other);

struct RingProfile {
  double firstAngle = 0;  // 2θ at the centre of the first bin.
  double angleStep = 0;
  std::vector<double> mean;  // NaN in bins with few pixels.
  double explained = 0;      // The share of the image's fine contrast that 2θ alone accounts for.
  double byChance = 0;       // The share that it would account for in pure noise.
};

struct PixelBox {
  size_t top;
  size_t left;
  size_t height;
  size_t width;
};

// How well an image's rings follow a placement. Intensities are compressed, so that single spots count for little.
// It looks at no more than `samples` pixels, and counts those of them that lie `within`.
RingProfile profileRings(const Placement& placement, std::span<const float> image, double pixelAngle, size_t samples,
                         const PixelBox& within);

}  // namespace fiducial::cpu
