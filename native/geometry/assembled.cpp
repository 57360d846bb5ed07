#include "geometry/assembled.hpp"

#include <atomic>
#include <bit>
#include <limits>

#include "support/buffer.hpp"

namespace fiducial::cpu {
namespace {

constexpr size_t kRowsAtOnce = 16;
constexpr uint64_t kEmpty = UINT64_MAX;
// Just off the middle, so that rounding decides nothing where panels lie half a pixel off the cells.
constexpr double kCellCentre = 0.5 + 0x1p-12;

struct Spot {
  double row;
  double column;
};
using Outline = std::array<Spot, 4>;

class Projector {
 public:
  explicit Projector(const Screen& screen)
      : screen_(screen), perRow_(inverse(screen.rowStep)), perColumn_(inverse(screen.columnStep)) {}

  // NaN for a point that has no place, or is left out.
  Spot operator()(const Vector& point) const {
    const double length = std::sqrt(dot(point, point));
    const double ahead = dot(point, screen_.normal);
    if (!(ahead > screen_.leastCosine * length)) return {NAN, NAN};
    const double scale = screen_.distance / (screen_.isStereographic ? (length + ahead) / 2 : ahead);
    return {scale * dot(point, perRow_) - dot(screen_.corner, perRow_),
            scale * dot(point, perColumn_) - dot(screen_.corner, perColumn_)};
  }

  std::optional<Outline> outlineOf(const std::array<Vector, 4>& corners) const {
    const Outline outline{(*this)(corners[0]), (*this)(corners[1]), (*this)(corners[2]), (*this)(corners[3])};
    if (std::ranges::any_of(outline, [](const Spot& spot) { return std::isnan(spot.row); })) return std::nullopt;
    return outline;
  }

 private:
  static Vector inverse(const Vector& step) {
    const double squared = dot(step, step);
    return {step[0] / squared, step[1] / squared, step[2] / squared};
  }

  Screen screen_;
  Vector perRow_;
  Vector perColumn_;
};

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr Reach kNoReach{kInfinity, -kInfinity, kInfinity, -kInfinity};

Reach joined(const Reach& a, const Reach& b) {
  return {std::min(a.leastRow, b.leastRow), std::max(a.mostRow, b.mostRow), std::min(a.leastColumn, b.leastColumn),
          std::max(a.mostColumn, b.mostColumn)};
}

Reach reachOf(const Outline& outline) {
  Reach reach = kNoReach;
  for (const auto& [row, column] : outline) reach = joined(reach, {row, row, column, column});
  return reach;
}

// Whichever way round the outline runs.
bool holds(const Outline& outline, const Spot& spot) {
  bool isLeft = false;
  bool isRight = false;
  for (size_t i = 0; i < 4; ++i) {
    const Spot& from = outline[i];
    const Spot& to = outline[(i + 1) % 4];
    // Neighbours get the same two products for their common edge, so no centre slips between them.
    const double side =
        (from.row - spot.row) * (to.column - spot.column) - (from.column - spot.column) * (to.row - spot.row);
    isLeft |= side > 0;
    isRight |= side < 0;
  }
  return isLeft != isRight;
}

// The cells along one axis whose centres lie between the two.
std::pair<size_t, size_t> cellsBetween(double least, double most, size_t count) {
  const auto within = [&](double cell) {
    return static_cast<size_t>(std::clamp(cell, 0.0, static_cast<double>(count)));
  };
  return {within(std::ceil(least - kCellCentre)), within(std::floor(most - kCellCentre) + 1)};
}

// Keeping the least gives the same picture in whatever order the threads come.
void keepLeast(uint64_t& kept, uint64_t offered) {
  const std::atomic_ref shared(kept);
  uint64_t seen = shared.load(std::memory_order_relaxed);
  while (offered < seen && !shared.compare_exchange_weak(seen, offered, std::memory_order_relaxed)) {
  }
}

template <typename Visit>
void forEachPixel(const Placement& placement, Visit visit) {
  parallelRanges(placement.rows, kRowsAtOnce, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row)
      for (size_t column = 0; column < placement.columns; ++column) visit(row, column);
  });
}

}  // namespace

Reach reachOn(const Screen& screen, const Placement& placement) {
  const Projector project(screen);
  std::vector<Reach> ofRows(placement.rows, kNoReach);
  forEachPixel(placement, [&](size_t row, size_t column) {
    if (const auto outline = project.outlineOf(placement.corners(row, column)))
      ofRows[row] = joined(ofRows[row], reachOf(*outline));
  });
  Reach reach = kNoReach;
  for (const Reach& ofRow : ofRows) reach = joined(reach, ofRow);
  return reach;
}

void fillShownPixels(const Screen& screen, const Placement& placement, std::span<int32_t> source) {
  const Projector project(screen);
  // The squared distance from the sample, then the pixel's index.
  const Buffer<uint64_t> buffer(source.size());
  const std::span<uint64_t> nearest = buffer.span();
  std::ranges::fill(nearest, kEmpty);
  forEachPixel(placement, [&](size_t row, size_t column) {
    const std::array<Vector, 4> corners = placement.corners(row, column);
    const auto outline = project.outlineOf(corners);
    if (!outline) return;
    const auto depth = static_cast<float>(dot(corners[0], corners[2]));
    const uint64_t offer = uint64_t{std::bit_cast<uint32_t>(depth)} << 32 | (row * placement.columns + column);
    const Reach reach = reachOf(*outline);
    const auto [top, bottom] = cellsBetween(reach.leastRow, reach.mostRow, screen.rows);
    const auto [left, right] = cellsBetween(reach.leastColumn, reach.mostColumn, screen.columns);
    for (size_t i = top; i < bottom; ++i) {
      for (size_t j = left; j < right; ++j) {
        if (holds(*outline, {static_cast<double>(i) + kCellCentre, static_cast<double>(j) + kCellCentre}))
          keepLeast(nearest[i * screen.columns + j], offer);
      }
    }
  });
  std::ranges::transform(nearest, source.begin(), [](uint64_t kept) { return static_cast<int32_t>(kept); });
}

void markPixelsUnder(const Screen& screen, const Placement& placement, std::span<const int32_t> source,
                     std::span<const uint8_t> covered, std::span<uint8_t> pixels) {
  const Projector project(screen);
  forEachPixel(placement, [&](size_t row, size_t column) {
    const Spot spot = project(placement.centre(row, column));
    // A centre on the edge between two cells goes to the one that shows its pixel.
    const double i = std::floor(spot.row + 0.5 - kCellCentre);
    const double j = std::floor(spot.column + 0.5 - kCellCentre);
    if (i >= 0 && j >= 0 && i < static_cast<double>(screen.rows) && j < static_cast<double>(screen.columns) &&
        covered[static_cast<size_t>(i) * screen.columns + static_cast<size_t>(j)]) {
      pixels[row * placement.columns + column] = 1;
    }
  });
  for (size_t cell = 0; cell < source.size(); ++cell) {
    if (const auto pixel = static_cast<size_t>(source[cell]); covered[cell] && pixel < pixels.size()) pixels[pixel] = 1;
  }
}

}  // namespace fiducial::cpu
