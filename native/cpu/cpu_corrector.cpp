#include "cpu/cpu_corrector.hpp"

#include <algorithm>
#include <vector>

#include "support/parallel.hpp"

namespace fiducial::cpu {
namespace {

// A tile's raw values, maps and flags fit the first-level cache, so its short loops cost one pass over memory.
constexpr size_t kTilePixels = 1024;
// Fixed, so that a float sum does not depend on the number of threads.
constexpr size_t kTaskPixels = 32 * kTilePixels;

template <int Constant>
const float* tileOf(const Buffer<float>& map, size_t start) {
  static const std::vector<float> absent(kTilePixels, Constant);
  return map.data() ? map.data() + start : absent.data();
}

struct TileMaps {
  const uint8_t* flags;
  const float* dark;
  const float* scale;
  const float* darkVariance;
  const float* flatVariance;
};

// Null where a plane is not wanted.
struct TileOutputs {
  int32_t* counts;
  float* value;
  float* variance;
  uint8_t* flags;
};

template <typename Raw, typename F = Formulas<Raw>>
FIDUCIAL_VECTORISED void correctTile(const Raw* raw, size_t pixels, const TileMaps& tileMaps,
                                     const TileOutputs& tileOutputs, const typename F::Rules rules,
                                     const typename F::Noise noise, typename F::Tally& tally) {
  using Sample = typename F::sample_t;
  // Copies, which the compiler knows that no store below can change.
  const TileMaps maps = tileMaps;
  const TileOutputs out = tileOutputs;
  Sample samples[kTilePixels];
  uint flags[kTilePixels];
#pragma omp simd
  for (size_t i = 0; i < pixels; ++i) {
    samples[i] = raw[i];
    flags[i] = maps.flags[i];
  }

  typename F::sum_t sum = 0;
  Sample low = F::SAMPLE_MAX;
  Sample high = F::SAMPLE_MIN;
  uint masked = 0;
  uint error = 0;
  uint saturated = 0;
#pragma omp simd reduction(+ : sum, masked, error, saturated) reduction(min : low) reduction(max : high)
  for (size_t i = 0; i < pixels; ++i) {
    const Sample sample = samples[i];
    const uint pixelClass = F::classify(sample, flags[i], &rules, MAX_ERROR_RANGES);
    const Sample forLow = pixelClass ? F::SAMPLE_MAX : sample;
    const Sample forHigh = pixelClass ? F::SAMPLE_MIN : sample;
    flags[i] |= pixelClass;
    sum += pixelClass ? 0 : sample;
    low = forLow < low ? forLow : low;
    high = forHigh > high ? forHigh : high;
    masked += pixelClass & FLAG_MASKED;
    error += pixelClass & FLAG_ERROR;
    saturated += pixelClass & FLAG_SATURATED;
  }
  tally =
      F::mergeTallies(tally, {sum, low, high, masked / FLAG_MASKED, error / FLAG_ERROR, saturated / FLAG_SATURATED});

  if (out.counts) {
#pragma omp simd
    for (size_t i = 0; i < pixels; ++i) out.counts[i] = F::countsOf(samples[i], flags[i]);
  }
  if (out.value) {
#pragma omp simd
    for (size_t i = 0; i < pixels; ++i) {
      out.value[i] = F::valueOf(F::signalOf(samples[i], maps.dark[i]), maps.scale[i], flags[i]);
    }
  }
  if (out.variance) {
#pragma omp simd
    for (size_t i = 0; i < pixels; ++i) {
      out.variance[i] = F::varianceOf(samples[i], F::signalOf(samples[i], maps.dark[i]), maps.scale[i],
                                      maps.darkVariance[i], maps.flatVariance[i], noise, flags[i]);
    }
  }
  if (out.flags) {
#pragma omp simd
    for (size_t i = 0; i < pixels; ++i) out.flags[i] = static_cast<uint8_t>(flags[i]);
  }
}

template <typename Raw>
class CpuBatch final : public Batch {
  using F = Formulas<Raw>;

 public:
  CpuBatch(const Correction& correction, size_t frames)
      : correction_(correction),
        tasks_(divideUp(correction.stride, kTaskPixels)),
        raw_(frames * correction.stride),
        tallies_(frames * tasks_) {
    for (size_t plane = 0; plane < kPlaneCount; ++plane) {
      if (correction.outputs[plane]) planes_[plane] = Buffer<std::byte>(raw_.size() * kPlanePixelBytes[plane]);
    }
  }

  std::byte* raw() override { return reinterpret_cast<std::byte*>(raw_.data()); }

  void start(size_t frames) override {
    const Correction& c = correction_;
    const auto rules = F::rulesFrom(c.validity);
    const auto noise = F::noiseFrom(c.noise);
    // One task takes its pixels through every frame, so that their maps stay in the cache.
    parallelRanges(c.stride, kTaskPixels, [&](size_t begin, size_t end) {
      for (size_t frame = 0; frame < frames; ++frame) {
        auto tally = F::emptyTally();
        for (size_t start = begin; start < end; start += kTilePixels) {
          const size_t at = frame * c.stride + start;
          const TileMaps maps{&c.fixedFlags[start], tileOf<0>(c.dark, start), tileOf<1>(c.scale, start),
                              tileOf<0>(c.darkVariance, start), tileOf<0>(c.flatVariance, start)};
          const TileOutputs out{output<int32_t>(Counts, at), output<float>(Value, at), output<float>(Variance, at),
                                output<uint8_t>(Flags, at)};
          correctTile(&raw_[at], std::min(kTilePixels, end - start), maps, out, rules, noise, tally);
        }
        tallies_[frame * tasks_ + begin / kTaskPixels] = tally;
      }
    });
  }

  void wait() override {}

  const std::byte* plane(Plane plane) const override { return planes_[plane].data(); }

  FrameStatistics statistics(size_t frame) const override {
    auto total = F::emptyTally();
    for (const auto& part : std::span(tallies_).subspan(frame * tasks_, tasks_)) total = F::mergeTallies(total, part);
    return FrameStatistics::from(total, correction_);
  }

 private:
  template <typename T>
  T* output(Plane plane, size_t pixel) const {
    return planes_[plane].data() ? reinterpret_cast<T*>(planes_[plane].data()) + pixel : nullptr;
  }

  const Correction& correction_;
  size_t tasks_;
  Buffer<Raw> raw_;
  std::array<Buffer<std::byte>, kPlaneCount> planes_;
  std::vector<typename F::Tally> tallies_;
};

class CpuCorrector final : public Corrector {
 public:
  explicit CpuCorrector(const Correction& correction) : correction_(correction) {}

  // More cores need more frames at once, since one gzip frame decodes on one core.
  size_t batchBytes(size_t) const override { return std::clamp<size_t>(threadCount(), 2, 16) * (size_t{24} << 20); }

  std::unique_ptr<Batch> makeBatch(size_t frames) override {
    return withFrameType(correction_.layout.type, [&](auto sample) -> std::unique_ptr<Batch> {
      using Raw = decltype(sample);
      return std::make_unique<CpuBatch<Raw>>(correction_, frames);
    });
  }

 private:
  const Correction& correction_;
};

}  // namespace

std::unique_ptr<Corrector> makeCorrector(const Correction& correction) {
  return std::make_unique<CpuCorrector>(correction);
}

}  // namespace fiducial::cpu
