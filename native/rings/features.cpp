#include "rings/features.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "support/buffer.hpp"
#include "support/parallel.hpp"

namespace fiducial::rings {
namespace {

constexpr size_t kBlock = 32;  // The noise is taken as constant within a block.
constexpr size_t kCell = 4;    // Each cell gives one feature at most.
constexpr size_t kMargin = 2;
constexpr size_t kMostLevels = 6;
constexpr size_t kSmallestSide = 32;
constexpr size_t kMostLinePoints = 12000;
constexpr size_t kMostSpots = 2500;
// For white noise, the median of the lesser principal curvature over the deviation of a second derivative.
constexpr float kMedianOfNoise = 0.42f;
constexpr float kRoundness = 0.35f;

struct FloatImage {
  const float* values;
  size_t rows;
  size_t columns;

  const float* at(size_t row, size_t column) const { return values + row * columns + column; }

  float between(float row, float column) const {
    if (!(row >= 0 && column >= 0 && row < static_cast<float>(rows - 1) && column < static_cast<float>(columns - 1))) {
      return NAN;
    }
    const float* first = at(static_cast<size_t>(row), static_cast<size_t>(column));
    const float along = column - std::floor(column);
    return std::lerp(std::lerp(first[0], first[1], along), std::lerp(first[columns], first[columns + 1], along),
                     row - std::floor(row));
  }
};

Buffer<float> halved(const FloatImage& image) {
  const size_t columns = image.columns / 2;
  Buffer<float> result(image.rows / 2 * columns);
  parallelFor(image.rows / 2, [&](size_t row) {
    for (size_t column = 0; column < columns; ++column) {
      const float* first = image.at(2 * row, 2 * column);
      float sum = 0;
      float count = 0;
      for (const float value : {first[0], first[1], first[image.columns], first[image.columns + 1]}) {
        sum += std::isfinite(value) ? value : 0;
        count += std::isfinite(value) ? 1.0f : 0.0f;
      }
      result[row * columns + column] = count >= 2 ? sum / count : NAN;
    }
  });
  return result;
}

// A binomial filter of one pixel's deviation over the valid pixels; NaN where too few are.
FIDUCIAL_VECTORISED void smoothRow(const FloatImage& image, size_t row, float* sums, float* weights, float* into) {
  constexpr std::array<float, 5> taps{1, 4, 6, 4, 1};
  const size_t columns = image.columns;
  std::fill_n(sums, columns + 4, 0.0f);
  std::fill_n(weights, columns + 4, 0.0f);
  for (size_t tap = 0; tap < taps.size(); ++tap) {
    if (row + tap < 2 || row + tap >= image.rows + 2) continue;
    const float* values = image.at(row + tap - 2, 0);
#pragma omp simd
    for (size_t column = 0; column < columns; ++column) {
      const bool valid = std::abs(values[column]) < 1e30f;
      sums[column + 2] += valid ? taps[tap] * values[column] : 0;
      weights[column + 2] += valid ? taps[tap] : 0;
    }
  }
  const auto across = [](const float* v) { return v[0] + v[4] + 4 * (v[1] + v[3]) + 6 * v[2]; };
#pragma omp simd
  for (size_t column = 0; column < columns; ++column) {
    const float weight = across(weights + column);
    into[column] = weight > 0.7f * 256 ? across(sums + column) / weight : NAN;
  }
}

// The negated second derivatives at a pixel, so that a crest is positive.
struct Curvature {
  Curvature(const float* at, size_t stride)
      : down(2 * *at - *(at - stride) - at[stride]),
        along(2 * *at - at[-1] - at[1]),
        mixed(0.25f * (at[stride - 1] + *(at - stride + 1) - at[stride + 1] - *(at - stride - 1))),
        mean(0.5f * (down + along)),
        spread(std::sqrt(0.25f * (down - along) * (down - along) + mixed * mixed)) {}

  float greatest() const { return mean + spread; }
  float least() const { return mean - spread; }
  // Lines, however dense, curve one way only, so the other way shows the noise.
  float gentlest() const { return std::abs(std::abs(mean) - spread); }

  float down, along, mixed, mean, spread;
};

FIDUCIAL_VECTORISED void crestRow(const FloatImage& smooth, size_t row, float* into) {
#pragma omp simd
  for (size_t column = 1; column < smooth.columns - 1; ++column) {
    into[column] = Curvature(smooth.at(row, column), smooth.columns).greatest();
  }
}

struct Box {
  size_t top, left, bottom, right;
};

float noiseIn(const FloatImage& smooth, const Box& box) {
  std::array<float, kBlock * kBlock / 4> samples{};
  size_t count = 0;
  float level = 0;
  for (size_t row = box.top; row < box.bottom; row += 2) {
    for (size_t column = box.left; column < box.right; column += 2) {
      const float gentlest = Curvature(smooth.at(row, column), smooth.columns).gentlest();
      // Blanked areas, and those that counted nothing, say nothing of the noise elsewhere.
      if (!(gentlest > 0)) continue;
      samples[count++] = gentlest;
      level = std::max(level, std::abs(*smooth.at(row, column)));
    }
  }
  if (count < 8) return NAN;
  std::nth_element(samples.begin(), samples.begin() + count / 2, samples.begin() + count);
  // Rounding stands in where there is no noise at all.
  return std::max(samples[count / 2], 1e-5f * level) / kMedianOfNoise;
}

float vertexOf(const float* at, size_t stride) {
  const float before = *(at - stride);
  const float after = at[stride];
  return 0.5f * (before - after) / (before - 2 * *at + after);
}

bool peaksAlong(const float* at, size_t stride) { return *at > *(at - stride) && *at >= at[stride]; }

// A line curves upwards on both flanks, and slopes at its crest as its background does. A shadow's edge does neither.
bool isCrest(const FloatImage& smooth, const Feature& feature, float crest) {
  const auto at = [&](float reach) {
    return smooth.between(feature.row + reach * feature.normalRow, feature.column + reach * feature.normalColumn);
  };
  const std::array<float, 5> before{at(-1), at(-2), at(-3), at(-4), at(-5)};
  const std::array<float, 5> after{at(1), at(2), at(3), at(4), at(5)};
  const auto hasFlank = [&](const std::array<float, 5>& side) {
    const auto rises = [&](size_t i) { return side[i - 1] - 2 * side[i] + side[i + 1] > 0.1f * crest; };
    return rises(1) || rises(2) || rises(3);
  };
  const float lopsidedness = (after[0] - before[0]) / 2 - (after[3] - before[3]) / 8;
  return hasFlank(before) && hasFlank(after) && std::abs(lopsidedness) < 0.35f * crest;
}

// In this level's indices.
std::optional<Feature> featureIn(const FloatImage& smooth, const FloatImage& crests, const Box& cell, float noise,
                                 float leastSignificance) {
  const size_t stride = smooth.columns;
  float crest = leastSignificance * noise;
  std::optional<std::array<size_t, 2>> best;
  for (size_t row = cell.top; row < cell.bottom; ++row) {
    for (size_t column = cell.left; column < cell.right; ++column) {
      if (!(*crests.at(row, column) > crest)) continue;
      const Curvature curvature(smooth.at(row, column), stride);
      if (!peaksAlong(crests.at(row, column), curvature.down > curvature.along ? stride : 1)) continue;
      crest = *crests.at(row, column);
      best = {row, column};
    }
  }
  if (!best) return std::nullopt;

  const auto [row, column] = *best;
  const float* peak = crests.at(row, column);
  const float* value = smooth.at(row, column);
  const Curvature curvature(value, stride);
  const float angle = 0.5f * std::atan2(2 * curvature.mixed, curvature.down - curvature.along);
  Feature feature{static_cast<float>(row), static_cast<float>(column), std::cos(angle), std::sin(angle), crest / noise};
  const bool isRound = curvature.least() > kRoundness * crest;
  const bool isSteep = curvature.down > curvature.along;
  if (isRound && !(peaksAlong(peak, stride) && peaksAlong(peak, 1))) return std::nullopt;
  if (isRound || isSteep) feature.row += vertexOf(peak, stride);
  if (isRound || !isSteep) feature.column += vertexOf(peak, 1);
  if (!isCrest(smooth, feature, crest)) return std::nullopt;
  if (isRound) return Feature{feature.row, feature.column, 0, 0, feature.significance};
  // The side of a spot looks like a line too, but one that falls steeply.
  const float slope =
      (value[1] - value[-1]) * feature.normalRow - (value[stride] - *(value - stride)) * feature.normalColumn;
  return std::abs(slope) < 1.6f * crest ? std::optional(feature) : std::nullopt;
}

void keepStrongest(std::vector<Feature>& features) {
  std::stable_sort(features.begin(), features.end(),
                   [](const Feature& a, const Feature& b) { return a.significance > b.significance; });
  size_t spots = 0;
  size_t linePoints = 0;
  std::vector<Feature> kept;
  for (const Feature& feature : features) {
    const bool isSpot = feature.normalRow == 0 && feature.normalColumn == 0;
    if (isSpot ? ++spots <= kMostSpots : ++linePoints <= kMostLinePoints) kept.push_back(feature);
  }
  features = std::move(kept);
}

std::vector<Feature> featuresOf(const FloatImage& image, float scale, float leastSignificance) {
  const auto [values, rows, columns] = image;
  const Buffer<float> smoothed(rows * columns);
  const Buffer<float> crestValues(rows * columns);
  const FloatImage smooth{smoothed.data(), rows, columns};
  const FloatImage crests{crestValues.data(), rows, columns};
  parallelRanges(rows, kBlock, [&](size_t begin, size_t end) {
    std::vector<float> sums(image.columns + 4);
    std::vector<float> weights(image.columns + 4);
    for (size_t row = begin; row < end; ++row) {
      smoothRow(image, row, sums.data(), weights.data(), &smoothed[row * image.columns]);
    }
  });
  parallelRanges(rows - 2, kBlock, [&](size_t begin, size_t end) {
    for (size_t row = begin + 1; row <= end; ++row) crestRow(smooth, row, &crestValues[row * image.columns]);
  });

  std::vector<std::vector<Feature>> bands(divideUp(rows - 2 * kMargin, kBlock));
  parallelFor(bands.size(), [&](size_t band) {
    const size_t top = kMargin + band * kBlock;
    for (size_t left = kMargin; left < image.columns - kMargin; left += kBlock) {
      const Box block{top, left, std::min(top + kBlock, image.rows - kMargin),
                      std::min(left + kBlock, image.columns - kMargin)};
      const float noise = noiseIn(smooth, block);
      for (size_t row = block.top; row < block.bottom && noise > 0; row += kCell) {
        for (size_t column = block.left; column < block.right; column += kCell) {
          const Box cell{row, column, std::min(row + kCell, block.bottom), std::min(column + kCell, block.right)};
          auto feature = featureIn(smooth, crests, cell, noise, leastSignificance);
          if (!feature) continue;
          feature->row = (feature->row + 0.5f) * scale;
          feature->column = (feature->column + 0.5f) * scale;
          bands[band].push_back(*feature);
        }
      }
    }
  });
  std::vector<Feature> features;
  for (const auto& band : bands) features.insert(features.end(), band.begin(), band.end());
  keepStrongest(features);
  return features;
}

}  // namespace

std::vector<std::vector<Feature>> findFeatures(std::span<const float> image, size_t rows, size_t columns,
                                               float leastSignificance, const JobControl& control) {
  std::vector<std::vector<Feature>> levels;
  Buffer<float> binned;
  FloatImage plane{image.data(), rows, columns};
  while (levels.size() < kMostLevels && std::min(plane.rows, plane.columns) >= kSmallestSide) {
    control.throwIfCancelled();
    levels.push_back(featuresOf(plane, static_cast<float>(1 << levels.size()), leastSignificance));
    binned = halved(plane);
    plane = {binned.data(), plane.rows / 2, plane.columns / 2};
  }
  return levels;
}

}  // namespace fiducial::rings
