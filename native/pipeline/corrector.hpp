#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <variant>

#include "kernels/formulas.hpp"
#include "support/buffer.hpp"
#include "support/sample_type.hpp"

namespace fiducial {

// The images that a frame can yield.
enum Plane : size_t { Counts, Value, Variance, Flags, kPlaneCount };
inline constexpr std::array<const char*, kPlaneCount> kPlaneNames{"counts", "value", "variance", "flags"};
inline constexpr std::array<size_t, kPlaneCount> kPlanePixelBytes{4, 4, 4, 1};

// The maps of a recipe as the user gave them. An empty span is a correction that is off.
struct CorrectionMaps {
  std::span<const uint8_t> mask;
  std::span<const float> dark;
  std::span<const float> darkVariance;
  std::span<const float> flat;
  std::span<const float> flatVariance;
  std::span<const float> solidAngle;
  std::span<const float> polarization;
};

// Everything that is the same for all frames of a job, with the maps folded into what the kernel reads.
struct Correction {
  Correction(const FrameLayout& frameLayout, const CorrectionMaps& maps, const Validity& rules,
             const NoiseModel& noiseModel, std::array<bool, kPlaneCount> wanted);

  // Raw and output bytes of one padded frame.
  size_t bytesPerFrame() const;

  FrameLayout layout;
  size_t stride;  // Pixels from one frame to the next. The padding keeps vector loads aligned, and is masked.
  Validity validity;
  NoiseModel noise;
  std::array<bool, kPlaneCount> outputs;

  Buffer<uint8_t> fixedFlags;
  Buffer<float> dark;
  Buffer<float> scale;
  Buffer<float> darkVariance;
  Buffer<float> flatVariance;
};

// Of the raw counts. `min` and `max` mean nothing where no pixel is valid.
struct FrameStatistics {
  size_t valid = 0;
  size_t masked = 0;
  size_t error = 0;
  size_t saturated = 0;
  double min = 0;
  double max = 0;
  std::variant<int64_t, double> sum;

  template <typename Tally>
  static FrameStatistics from(const Tally& tally, const Correction& correction) {
    const size_t padding = correction.stride - correction.layout.pixels();
    return {correction.stride - tally.masked - tally.error - tally.saturated,
            tally.masked - padding,
            tally.error,
            tally.saturated,
            static_cast<double>(tally.min),
            static_cast<double>(tally.max),
            tally.sum};
  }
};

// One slot of the pipeline's ring: room for some frames and their results, `stride` pixels apart.
class Batch {
 public:
  virtual ~Batch() = default;
  virtual std::byte* raw() = 0;
  // May return before the work is done.
  virtual void start(size_t frames) = 0;
  virtual void wait() = 0;
  virtual const std::byte* plane(Plane plane) const = 0;
  virtual FrameStatistics statistics(size_t frame) const = 0;
};

// A back end, set up for one Correction, which must outlive it and its batches.
class Corrector {
 public:
  virtual ~Corrector() = default;
  // How much memory one batch should take at most, in a job that moves `jobBytes` in all.
  virtual size_t batchBytes(size_t jobBytes) const = 0;
  virtual std::unique_ptr<Batch> makeBatch(size_t frames) = 0;
};

}  // namespace fiducial
