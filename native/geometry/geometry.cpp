#include "geometry/geometry.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "support/buffer.hpp"
#include "support/parallel.hpp"

namespace fiducial::cpu {
namespace {

constexpr size_t kRowsPerTask = 32;
constexpr size_t kSamplesPerTask = 4096;
constexpr size_t kCoarseBinWidth = 32;
constexpr double kFewestInBin = 20;

template <typename Task>
void forEachPixel(const Placement& placement, const Task& task) {
  parallelRanges(placement.rows, kRowsPerTask, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) {
      for (size_t column = 0; column < placement.columns; ++column) task(row, column, row * placement.columns + column);
    }
  });
}

struct Polarization {
  double factor;
  double cosine;  // Of twice the axis' offset.
  double sine;

  // ½[1 + cos²2θ − f·cos(2(χ + offset))·sin²2θ], with the angles' products written in the position's components.
  float at(double up, double across, double along) const {
    const double azimuthal = (across * across - up * up) * cosine - 2 * up * across * sine;
    const double squared = up * up + across * across + along * along;
    return static_cast<float>(0.5 * (1 + (along * along - factor * azimuthal) / squared));
  }
};

// The window computes this map again at each step of a slider.
FIDUCIAL_VECTORISED void fillPlainRow(const Panel& panel, const Polarization& given, size_t row,
                                      std::span<float> line) {
  const Polarization polarization = given;
  const Vector start = panel.at(static_cast<double>(row) + 0.5, static_cast<double>(panel.left));
  const Vector step = panel.columnStep;
  const auto columns = static_cast<int>(line.size());
  for (int column = 0; column < columns; ++column) {
    const double at = column + 0.5;
    line[column] = polarization.at(start[0] + at * step[0], start[1] + at * step[1], start[2] + at * step[2]);
  }
}

struct Sums {
  double count = 0;
  double sum = 0;

  void add(const Sums& more) { *this = {count + more.count, sum + more.sum}; }

  // What the bin's mean takes out of the sum of squares.
  double fitted() const { return count > 0 ? sum * sum / count : 0; }
};

}  // namespace

void fillSolidAngle(const Placement& placement, double factor, Areas areas, std::span<float> map) {
  // A pixel's solid angle is its area times its panel's distance, over the cube of its own distance.
  const Panel& plane = placement.plane();
  std::vector<double> sizes;
  for (const Panel& panel : placement.panels()) {
    sizes.push_back((areas.ofPanels ? panel.pixelArea() / plane.pixelArea() : 1) * (panel.distance / plane.distance));
  }
  const auto sizeOnSurface = [&](const Panel& panel, size_t row, size_t column) {
    const Facet facet = Placement::facet(panel, row, column);
    const bool hasArea = panel.surface->corners.empty() ? areas.ofPanels : areas.ofDistortion;
    return (hasArea ? facet.area / plane.pixelArea() : 1) * (facet.distance / plane.distance);
  };
  forEachPixel(placement, [&](size_t row, size_t column, size_t pixel) {
    const Vector position = placement.surface(row, column);
    const double nearness = plane.distance / std::sqrt(dot(position, position));
    const uint32_t index = placement.panelIndexAt(row, column);
    const Panel& panel = placement.panels()[index];
    const double size = (areas.ofDistortion ? placement.relativeArea(row, column) : 1) *
                        (panel.surface ? sizeOnSurface(panel, row, column) : sizes[index]);
    map[pixel] = static_cast<float>(factor * nearness * nearness * nearness * size);
  });
}

void fillPolarization(const Placement& placement, double factor, double axisOffset, std::span<float> map) {
  const Polarization polarization{factor, std::cos(2 * axisOffset), std::sin(2 * axisOffset)};
  if (placement.isPlain() || placement.hasPlainFreePanels()) {
    parallelRanges(placement.rows, kRowsPerTask, [&](size_t begin, size_t end) {
      for (size_t row = begin; row < end; ++row) {
        // The first is the whole plane or, among free panels, NaN all over.
        for (const Panel& panel : placement.panels()) {
          if (row < panel.top || row >= panel.top + panel.height) continue;
          const std::span<float> line = map.subspan(row * placement.columns + panel.left, panel.width);
          if (std::isnan(panel.corner[0])) {
            std::ranges::fill(line, NAN);
          } else {
            fillPlainRow(panel, polarization, row, line);
          }
        }
      }
    });
    return;
  }
  forEachPixel(placement, [&](size_t row, size_t column, size_t pixel) {
    const auto [up, across, along] = placement.centre(row, column);
    map[pixel] = polarization.at(up, across, along);
  });
}

void fillAngles(const Placement& placement, std::span<float> twoTheta, std::span<float> azimuth) {
  forEachPixel(placement, [&](size_t row, size_t column, size_t pixel) {
    const Vector position = placement.centre(row, column);
    if (!twoTheta.empty()) twoTheta[pixel] = static_cast<float>(twoThetaOf(position));
    if (!azimuth.empty()) azimuth[pixel] = static_cast<float>(azimuthOf(position));
  });
}

void fillCorners(const Placement& placement, std::span<float> corners) {
  forEachPixel(placement, [&](size_t row, size_t column, size_t pixel) {
    float* next = &corners[pixel * 12];
    for (const Vector& corner : placement.corners(row, column)) {
      for (const double part : corner) *next++ = static_cast<float>(part);
    }
  });
}

CornerSurvey surveyCorners(std::span<float> corners) {
  Vector low{INFINITY, INFINITY, INFINITY};
  Vector high{-INFINITY, -INFINITY, -INFINITY};
  size_t unplaced = 0;
  for (size_t first = 0; first + 12 <= corners.size(); first += 12) {
    const std::span<float> own = corners.subspan(first, 12);
    const auto at = [&](size_t corner) { return Vector{own[3 * corner + 1], own[3 * corner + 2], own[3 * corner]}; };
    const Vector area = cross(difference(at(2), at(0)), difference(at(3), at(1)));
    if (!std::isnormal(dot(area, area))) {
      std::ranges::fill(own, NAN);
      ++unplaced;
      continue;
    }
    for (const Vector& corner : {at(0), at(1), at(2), at(3)}) {
      for (size_t axis = 0; axis < 3; ++axis) {
        low[axis] = std::min(low[axis], corner[axis]);
        high[axis] = std::max(high[axis], corner[axis]);
      }
    }
  }
  return {{(low[0] + high[0]) / 2, (low[1] + high[1]) / 2, (low[2] + high[2]) / 2}, unplaced};
}

bool hasProfiles(std::span<const float> corners, size_t width, double tolerance) {
  const size_t height = corners.size() / 12 / width;
  const auto rowEdge = [&](size_t row) {
    return row < height ? corners[row * width * 12 + 1] : corners[(height - 1) * width * 12 + 4];
  };
  const auto columnEdge = [&](size_t column) {
    return column < width ? corners[column * 12 + 2] : corners[(width - 1) * 12 + 11];
  };
  const auto isNear = [&](double a, double b) { return std::abs(a - b) <= tolerance; };
  for (size_t pixel = 0; pixel < height * width; ++pixel) {
    for (size_t corner = 0; corner < 4; ++corner) {
      const float* own = &corners[pixel * 12 + corner * 3];
      const size_t row = pixel / width + (corner == 1 || corner == 2 ? 1 : 0);
      const size_t column = pixel % width + corner / 2;
      if (!isNear(own[0], 0) || !isNear(own[1], rowEdge(row)) || !isNear(own[2], columnEdge(column))) return false;
    }
  }
  return true;
}

double largestShift(const Placement& placement, const Placement& other) {
  std::vector<double> inRows(placement.rows);
  forEachPixel(placement, [&](size_t row, size_t column, size_t) {
    const Vector shift = difference(placement.centre(row, column), other.centre(row, column));
    const double side = std::ranges::min(placement.panelAt(row, column).pixelSize);
    inRows[row] = std::fmax(inRows[row], std::sqrt(dot(shift, shift)) / side);
  });
  return std::ranges::max(inRows);
}

RingProfile profileRings(const Placement& placement, std::span<const float> image, double pixelAngle, size_t samples,
                         const PixelBox& within) {
  RingProfile profile;
  profile.angleStep = std::max(pixelAngle, 1e-5);
  profile.firstAngle = profile.angleStep / 2;

  std::vector<Sums> fine(static_cast<size_t>(std::numbers::pi / profile.angleStep) + 1);
  std::vector<Sums> coarse(fine.size() / kCoarseBinWidth + 1);
  struct Sample {
    uint32_t bin;
    float level;
  };
  constexpr uint32_t kNoBin = UINT32_MAX;
  const size_t step = divideUp(image.size(), std::max<size_t>(samples, 1)) | 1;
  // Kept from call to call, since a geometry is judged by a dozen of them and fresh pages are slow.
  static thread_local std::vector<Sample> room;
  room.resize(divideUp(image.size(), step));
  const std::span<Sample> taken = room;
  parallelRanges(taken.size(), kSamplesPerTask, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const size_t row = i * step / placement.columns;
      const size_t column = i * step % placement.columns;
      const bool counts =
          row - within.top < within.height && column - within.left < within.width && std::isfinite(image[i * step]);
      const double twoTheta = counts ? twoThetaOf(placement.centre(row, column)) : NAN;
      taken[i] = std::isnan(twoTheta)
                     ? Sample{kNoBin, 0}
                     : Sample{static_cast<uint32_t>(twoTheta / profile.angleStep), std::asinh(image[i * step])};
    }
  });
  double squares = 0;
  for (const auto [bin, level] : taken) {
    if (bin == kNoBin) continue;
    fine.at(bin).add({1, level});
    squares += double{level} * level;
  }
  for (size_t bin = 0; bin < fine.size(); ++bin) coarse[bin / kCoarseBinWidth].add(fine[bin]);

  // Coarse bins take out the smooth background, which any nearby centre would explain as well.
  double byRings = 0;
  double byBackground = 0;
  while (!fine.empty() && fine.back().count == 0) fine.pop_back();
  double pixels = 0;
  double bins = 0;
  for (const Sums& bin : fine) {
    pixels += bin.count;
    bins += bin.count > 0 ? 1 : 0;
    byRings += bin.fitted();
    profile.mean.push_back(bin.count >= kFewestInBin ? bin.sum / bin.count : NAN);
  }
  for (const Sums& bin : coarse) byBackground += bin.fitted();
  const double contrast = squares - byBackground;
  profile.explained = contrast > 1e-9 * squares ? (byRings - byBackground) / contrast : 0;
  profile.byChance = pixels > 0 ? bins / pixels : 1;
  return profile;
}

}  // namespace fiducial::cpu
