#include "rings/clean.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "support/parallel.hpp"

namespace fiducial::rings {
namespace {

constexpr size_t kRowsPerTask = 32;

bool isHot(const float* at, size_t stride) {
  const auto outshines = [&](float neighbour) {
    return !(*at < neighbour + 6 * std::sqrt(std::max(neighbour, 0.0f) + 1));
  };
  if (!std::isfinite(*at) || !outshines(at[1])) return false;
  float low = INFINITY;
  float high = -INFINITY;
  for (const float* row : {at - stride, at, at + stride}) {
    for (const float* neighbour : {row - 1, row, row + 1}) {
      if (neighbour == at) continue;
      low = std::fmin(low, *neighbour);
      high = std::fmax(high, *neighbour);
    }
  }
  return high >= low && outshines(high) && *at > high + 10 * (high - low);
}

}  // namespace

void fillSaturated(std::span<float> image, std::span<const uint8_t> flags, uint8_t bits) {
  float highest = -INFINITY;
  for (const float value : image) highest = value > highest ? value : highest;
  for (size_t pixel = 0; pixel < flags.size(); ++pixel) {
    if ((flags[pixel] & bits) != 0 && std::isnan(image[pixel])) image[pixel] = highest;
  }
}

void clearBlankLines(std::span<float> image, size_t rows, size_t columns) {
  std::vector<size_t> blank;
  const auto collect = [&](size_t first, size_t stride, size_t count) {
    float level = NAN;
    for (size_t i = 0; i < count; ++i) {
      const float value = image[first + i * stride];
      if (std::isnan(level)) level = value;
      if (value > level || value < level) return;
    }
    for (size_t i = 0; i < count && !std::isnan(level); ++i) blank.push_back(first + i * stride);
  };
  for (size_t row = 0; row < rows; ++row) collect(row * columns, 1, columns);
  for (size_t column = 0; column < columns; ++column) collect(column, columns, rows);
  for (const size_t pixel : blank) image[pixel] = NAN;
}

void clearHotPixels(std::span<float> image, size_t rows, size_t columns) {
  if (rows < 3 || columns < 3) return;
  std::vector<std::vector<size_t>> hot(rows);
  parallelRanges(rows - 2, kRowsPerTask, [&](size_t begin, size_t end) {
    for (size_t row = begin + 1; row <= end; ++row) {
      for (size_t pixel = row * columns + 1; pixel < (row + 1) * columns - 1; ++pixel) {
        if (isHot(&image[pixel], columns)) hot[row].push_back(pixel);
      }
    }
  });
  for (const auto& pixels : hot) {
    for (const size_t pixel : pixels) image[pixel] = NAN;
  }
}

}  // namespace fiducial::rings
