#include "integration/footprints.hpp"

#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

#include "support/parallel.hpp"

namespace fiducial::integration {
namespace {

using std::numbers::pi;

constexpr size_t kRowsPerTask = 32;

// std::atan2 to 1e-11, without branches or calls, so that loops over it vectorise.
[[gnu::always_inline]] inline double arcTangent(double y, double x) {
  const double absoluteY = std::fabs(y);
  const double absoluteX = std::fabs(x);
  const double small = absoluteY < absoluteX ? absoluteY : absoluteX;
  const double large = absoluteY < absoluteX ? absoluteX : absoluteY;
  // Measured from the axis or from the diagonal, whichever is nearer, the series converges in twelve terms.
  const bool fromDiagonal = small > (std::numbers::sqrt2 - 1) * large;
  const double below = fromDiagonal ? small + large : large;
  const double t = (fromDiagonal ? small - large : small) / (below > 0 ? below : 1);
  const double square = t * t;
  const double fourth = square * square;
  double added = 0;
  double taken = 0;
#pragma GCC unroll 6
  for (int power = 21; power > 0; power -= 4) {
    added = added * fourth + 1.0 / power;
    taken = taken * fourth + 1.0 / (power + 2);
  }
  const double inOctant = t * (added - square * taken) + (fromDiagonal ? pi / 4 : 0);
  const double inQuadrant = absoluteY > absoluteX ? pi / 2 - inOctant : inOctant;
  return std::copysign(x < 0 ? pi - inQuadrant : inQuadrant, y);
}

// A row of positions, with each component in an array of its own.
struct Points {
  explicit Points(size_t room) : up(room), across(room), along(room) {}

  void set(size_t i, const cpu::Vector& position) {
    up[i] = position[0];
    across[i] = position[1];
    along[i] = position[2];
  }

  std::vector<double> up;
  std::vector<double> across;
  std::vector<double> along;
};

// Along the surface, a centre takes the sign of its side and a corner none: q jumps where the sides meet.
void measureOnSample(Coordinate coordinate, const SampleAxes& sample, const Points& points, size_t count, bool isCorner,
                     double* into) {
  for (size_t i = 0; i < count; ++i) {
    const cpu::Vector ray{points.up[i], points.across[i], points.along[i]};
    const double length = std::sqrt(cpu::dot(ray, ray));
    const cpu::Vector q{ray[0] / length, ray[1] / length, ray[2] / length - 1};
    const double forward = cpu::dot(q, sample[0]);
    const double sideways = cpu::dot(q, sample[1]);
    into[i] = coordinate == Coordinate::OutOfPlane
                  ? cpu::dot(q, sample[2])
                  : std::copysign(std::sqrt(forward * forward + sideways * sideways), isCorner ? 1 : sideways);
  }
}

FIDUCIAL_VECTORISED void measure(Coordinate coordinate, const Points& points, size_t count, double* into) {
  const double* up = points.up.data();
  const double* across = points.across.data();
  const double* along = points.along.data();
  const auto offAxis = [&](size_t i) { return up[i] * up[i] + across[i] * across[i]; };
  if (coordinate == Coordinate::TwoTheta) {
#pragma omp simd
    for (size_t i = 0; i < count; ++i) into[i] = arcTangent(std::sqrt(offAxis(i)), along[i]);
  } else if (coordinate == Coordinate::SineTheta || coordinate == Coordinate::InverseSine) {
#pragma omp simd
    for (size_t i = 0; i < count; ++i) {
      const double squared = offAxis(i);
      const double length = std::sqrt(squared + along[i] * along[i]);
      // 1 - cos 2θ, in the form that does not cancel.
      const double sum = length + std::fabs(along[i]);
      into[i] = std::sqrt((along[i] > 0 ? squared : sum * sum) / (2 * length * sum));
    }
    // Finite under the beam, so that the pixel there has a footprint.
    for (size_t i = 0; i < (coordinate == Coordinate::InverseSine ? count : 0); ++i) into[i] = 1 / (into[i] + 1e-30);
  } else if (coordinate == Coordinate::Radius) {
#pragma omp simd
    for (size_t i = 0; i < count; ++i) into[i] = std::sqrt(offAxis(i));
  } else {
#pragma omp simd
    for (size_t i = 0; i < count; ++i) into[i] = arcTangent(up[i], across[i]);
  }
}

// For a row of pixels, each of the four corners in the order of a walk round them.
using CornerRows = std::array<const double*, 4>;

FIDUCIAL_VECTORISED void farthestCorner(const double* centre, CornerRows rows, double period, size_t count,
                                        float* reach) {
  const double* first = rows[0];
  const double* second = rows[1];
  const double* third = rows[2];
  const double* fourth = rows[3];
  const auto larger = [](double a, double b) { return a > b ? a : b; };
#pragma omp simd
  for (size_t i = 0; i < count; ++i) {
    const auto to = [&](double corner) {
      const double direct = std::fabs(corner - centre[i]);
      return direct < period - direct ? direct : period - direct;
    };
    reach[i] = static_cast<float>(larger(larger(to(first[i]), to(fourth[i])), larger(to(second[i]), to(third[i]))));
  }
}

void cornersAbout(const double* centre, CornerRows rows, bool isAzimuth, size_t count, Corners* corners) {
  for (size_t i = 0; i < count; ++i) {
    const auto to = [&](double corner) {
      const double direct = corner - centre[i];
      return static_cast<float>(isAzimuth && std::fabs(direct) > pi ? direct - std::copysign(2 * pi, direct) : direct);
    };
    corners[i] = {to(rows[0][i]), to(rows[1][i]), to(rows[2][i]), to(rows[3][i])};
  }
}

// Neighbours in a row that lie in one panel, and so share their corners.
struct PanelSpan {
  const cpu::Panel* panel;
  size_t left;
  size_t count;

  bool operator==(const PanelSpan&) const = default;
};

// Takes rows from the top down, so that one's lower corners serve as the next one's upper corners.
class RowMeasurer {
 public:
  RowMeasurer(const cpu::Placement& placement, Coordinate coordinate, const SampleAxes& sample,
              const Footprints& footprints)
      : placement_(placement),
        coordinate_(coordinate),
        sample_(sample),
        footprints_(footprints),
        sharesCorners_(placement.sharesCorners()),
        points_(4 * placement.columns),
        above_(4 * placement.columns),
        below_(2 * placement.columns) {}

  void take(size_t row) {
    const size_t start = row * placement_.columns;
    for (size_t column = 0; column < placement_.columns; ++column) points_.set(column, placement_.centre(row, column));
    measurePoints(placement_.columns, false, &footprints_.centre[start]);
    if (!footprints_.reach.data() && !footprints_.corners.data()) return;
    if (!sharesCorners_) return outlineEach(row);

    if (std::vector<PanelSpan> spans = spansOf(row); spans == spans_) {
      above_.swap(below_);
    } else {
      spans_ = std::move(spans);
      measureCorners(row, above_);
    }
    measureCorners(row + 1, below_);
    size_t corner = 0;
    for (const PanelSpan& span : spans_) {
      outline(start + span.left, span.count,
              {&above_[corner], &below_[corner], &below_[corner + 1], &above_[corner + 1]});
      corner += span.count + 1;
    }
  }

 private:
  void measurePoints(size_t count, bool isCorner, double* into) const {
    if (coordinate_ == Coordinate::InPlane || coordinate_ == Coordinate::OutOfPlane) {
      measureOnSample(coordinate_, sample_, points_, count, isCorner, into);
    } else {
      measure(coordinate_, points_, count, into);
    }
  }

  void outlineEach(size_t row) {
    const size_t count = placement_.columns;
    for (size_t column = 0; column < count; ++column) {
      const std::array<cpu::Vector, 4> corners = placement_.corners(row, column);
      for (size_t corner = 0; corner < 4; ++corner) points_.set(corner * count + column, corners[corner]);
    }
    measurePoints(4 * count, true, above_.data());
    outline(row * count, count, {&above_[0], &above_[count], &above_[2 * count], &above_[3 * count]});
  }

  void outline(size_t first, size_t count, CornerRows rows) {
    const bool isAzimuth = coordinate_ == Coordinate::Azimuth;
    const bool isUnsigned = coordinate_ == Coordinate::InPlane;
    const double* centres = &footprints_.centre[first];
    if (isUnsigned) {
      sizes_.resize(count);
      std::transform(centres, centres + count, sizes_.begin(), [](double centre) { return std::fabs(centre); });
    }
    const double* middles = isUnsigned ? sizes_.data() : centres;
    if (footprints_.reach.data())
      return farthestCorner(middles, rows, isAzimuth ? 2 * pi : INFINITY, count, &footprints_.reach[first]);
    cornersAbout(middles, rows, isAzimuth, count, &footprints_.corners[first]);
    for (size_t i = 0; i < (isUnsigned ? count : 0); ++i) {
      for (float& corner : footprints_.corners[first + i]) corner = centres[i] < 0 ? -corner : corner;
    }
  }

  std::vector<PanelSpan> spansOf(size_t row) const {
    std::vector<PanelSpan> spans;
    for (size_t left = 0, right = 0; left < placement_.columns; left = right) {
      const cpu::Panel* panel = &placement_.panelAt(row, left);
      while (right < placement_.columns && &placement_.panelAt(row, right) == panel) ++right;
      spans.push_back({panel, left, right - left});
    }
    return spans;
  }

  void measureCorners(size_t row, std::vector<double>& into) {
    size_t count = 0;
    for (const PanelSpan& span : spans_) {
      for (size_t i = 0; i <= span.count; ++i) points_.set(count++, placement_.corner(*span.panel, row, span.left + i));
    }
    measurePoints(count, true, into.data());
  }

  const cpu::Placement& placement_;
  const Coordinate coordinate_;
  const SampleAxes sample_;
  const Footprints& footprints_;
  const bool sharesCorners_;
  Points points_;
  std::vector<PanelSpan> spans_;
  std::vector<double> above_;
  std::vector<double> below_;
  std::vector<double> sizes_;
};

constexpr Interval kNothing{INFINITY, -INFINITY};

template <typename Bounds>
Interval unionOutside(std::span<const uint8_t> mask, const Bounds& boundsOf) {
  constexpr size_t grain = size_t{1} << 16;
  const auto joined = [](Interval a, Interval b) { return Interval{std::min(a.low, b.low), std::max(a.high, b.high)}; };
  std::vector<Interval> parts(divideUp(mask.size(), grain));
  parallelRanges(mask.size(), grain, [&](size_t begin, size_t end) {
    Interval part = kNothing;
    for (size_t i = begin; i < end; ++i) {
      if (!mask[i]) part = joined(part, boundsOf(i));
    }
    parts[begin / grain] = part;
  });
  return std::accumulate(parts.begin(), parts.end(), kNothing, joined);
}

}  // namespace

Interval Footprints::extent(std::span<const uint8_t> mask) const {
  return unionOutside(mask, [&](size_t pixel) { return boundsAt(pixel); });
}

Interval Footprints::positiveCentres(std::span<const uint8_t> mask) const {
  return unionOutside(mask, [&](size_t pixel) {
    const double at = centre[pixel];
    return at > 1e-12 && at < 1e12 ? Interval{at, at} : kNothing;
  });
}

Footprints footprintsOf(const cpu::Placement& placement, Coordinate coordinate, Split split, const SampleAxes& sample) {
  const size_t pixels = placement.rows * placement.columns;
  Footprints footprints{Buffer<double>(pixels), Buffer<float>(split == Split::Box ? pixels : 0),
                        Buffer<Corners>(split == Split::Polygon ? pixels : 0)};
  parallelRanges(placement.rows, kRowsPerTask, [&](size_t begin, size_t end) {
    RowMeasurer measurer(placement, coordinate, sample, footprints);
    for (size_t row = begin; row < end; ++row) measurer.take(row);
  });
  return footprints;
}

}  // namespace fiducial::integration
