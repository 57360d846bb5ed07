#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "maps/image.hpp"

namespace fiducial::maps {

// The bits of an NXmx pixel mask; electron/model/mask/defects.ts has the same. NXmx leaves bits 5 and 7 free.
enum Defect : uint32_t {
  Gap = 1U << 0,
  Dead = 1U << 1,
  Weak = 1U << 2,
  Hot = 1U << 3,
  Noisy = 1U << 4,
  Stuck = 1U << 5,
  Cluster = 1U << 6,
  BadLine = 1U << 7,
  Masked = 1U << 8,
};

// Each pixel's statistics over a series, after clipping.
struct ClippedSeries {
  std::span<const double> mean;
  std::span<const double> variance;
  std::span<const double> max;
  std::span<const uint32_t> count;
  std::span<const uint32_t> saturated;
  std::span<const uint32_t> error;
  std::span<const uint32_t> clipped;
  double quantum = 0;  // What one photon adds, if these are counts; else zero.
  bool isWhole = false;
};

// The evidence against each pixel, before any threshold. NaN is no evidence.
struct DefectScores {
  std::span<float> hot;  // These three are in σ.
  std::span<float> weak;
  std::span<float> noisy;
  std::span<float> response;    // As a share of the neighbours'.
  std::span<uint32_t> certain;  // The bits that need no threshold. It comes in with Gap and Masked set.
};

struct Thresholds {
  double hot = 0;
  double weak = 0;
  double noisy = 0;
  double dead = 0;
};

// Returns the lines of double pixels that it allowed for.
LineNumbers scoreDefects(const Grid& grid, const ClippedSeries& darks, const std::optional<ClippedSeries>& flats,
                         const LineNumbers& chipEdges, const DefectScores& scores);

LineNumbers markDefects(const Grid& grid, const DefectScores& scores, const Thresholds& thresholds,
                        std::span<uint32_t> mask);

}  // namespace fiducial::maps
