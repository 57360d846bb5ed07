#include "statistics/moments.hpp"

#include "statistics/formulas.hpp"
#include "support/parallel.hpp"

namespace fiducial::statistics {
namespace {

constexpr size_t kPixelsPerTask = size_t{1} << 14;

// Nearly every sample is valid. So a tile is first summed with no look at its samples' classes, in vectors, and only
// a pixel whose extremes then show an invalid sample is done again.
template <typename Sample>
struct PlainSums;

// Plain integers lie below 2^24, and so a batch's sums fit these.
template <std::integral Sample>
struct PlainSums<Sample> {
  static_assert(kMostFramesPerBatch <= 127);
  uint32_t sum[kTilePixels];
  uint64_t squares[kTilePixels];

  template <size_t Frames>
  void add(size_t i, const Sample (&samples)[Frames]) {
    for (const Sample sample : samples) {
      const auto wide = static_cast<int64_t>(static_cast<int32_t>(sample));
      sum[i] += static_cast<uint32_t>(sample);
      squares[i] += static_cast<uint64_t>(wide * wide);
    }
  }
  bool hasNan(size_t) const { return false; }
  IntegerSums::Sums at(size_t i) const { return {static_cast<int32_t>(sum[i]), squares[i], 0}; }
};

template <std::floating_point Sample>
struct PlainSums<Sample> {
  using S = Statistics<Sample>;
  double parts[4][kTilePixels];

  template <size_t Frames>
  void add(size_t i, const Sample (&samples)[Frames]) {
    auto sums = at(i);
    for (const Sample sample : samples) sums = S::addToSums(sums, sample);
    parts[0][i] = sums.sum.high;
    parts[1][i] = sums.sum.low;
    parts[2][i] = sums.squares.high;
    parts[3][i] = sums.squares.low;
  }
  bool hasNan(size_t i) const { return std::isnan(parts[0][i]); }
  typename S::Sums at(size_t i) const { return {{parts[0][i], parts[1][i]}, {parts[2][i], parts[3][i]}}; }
};

template <typename Sample>
struct PlainTile {
  PlainSums<Sample> sums{};
  Sample min[kTilePixels];
  Sample max[kTilePixels];
};

template <size_t Frames, typename Stored, typename Sample>
FIDUCIAL_VECTORISED void addPlainFrames(const Tile& tile, size_t first, PlainTile<Sample>& __restrict plain) {
  const size_t pixels = tile.pixels;
  const Stored* stored[Frames];
  for (size_t frame = 0; frame < Frames; ++frame) stored[frame] = tile.samplesOf<Stored>(first + frame);
#pragma GCC ivdep
  for (size_t i = 0; i < pixels; ++i) {
    Sample samples[Frames];
    Sample low = plain.min[i];
    Sample high = plain.max[i];
    for (size_t frame = 0; frame < Frames; ++frame) {
      samples[frame] = static_cast<Sample>(stored[frame][i]);
      low = samples[frame] < low ? samples[frame] : low;
      high = samples[frame] > high ? samples[frame] : high;
    }
    plain.min[i] = low;
    plain.max[i] = high;
    plain.sums.add(i, samples);
  }
}

template <typename Stored>
class MomentsAdder {
  using S = Statistics<Stored>;
  using Sample = typename S::sample_t;
  using Moments = typename S::Moments;

 public:
  MomentsAdder(const Validity& validity, std::span<const std::byte> windows, std::span<std::byte> moments)
      : rules_(S::F::rulesFrom(validity)), windows_(viewAs<const Sample>(windows)), totals_(viewAs<Moments>(moments)) {}

  void operator()(const Tile& tile) const {
    PlainTile<Sample> plain;
    std::ranges::fill(plain.min, S::F::SAMPLE_MAX);
    std::ranges::fill(plain.max, S::F::SAMPLE_MIN);
    size_t frame = 0;
    for (; frame + 4 <= tile.frames; frame += 4) addPlainFrames<4, Stored>(tile, frame, plain);
    for (; frame < tile.frames; ++frame) addPlainFrames<1, Stored>(tile, frame, plain);

    const auto frames = static_cast<uint>(tile.frames);
    for (size_t i = 0; i < tile.pixels; ++i) {
      if (!tile.isCorrected && tile.flags[0][i] & FLAG_MASKED) continue;
      const size_t pixel = tile.firstPixel + i;
      const Sample low = windows_.empty() ? S::F::SAMPLE_MIN : windows_[pixel];
      const Sample high = windows_.empty() ? S::F::SAMPLE_MAX : windows_[totals_.size() + pixel];
      // A corrected sample with flags is NaN.
      const bool isValid = !plain.sums.hasNan(i) &&
                           (tile.isCorrected ||
                            (!tile.flags[0][i] && plain.min[i] >= rules_.plainLow && plain.max[i] <= rules_.plainHigh));
      Moments batch{};
      if (isValid && plain.min[i] >= low && plain.max[i] <= high) {
        batch = {plain.sums.at(i), plain.min[i], plain.max[i], frames, 0, 0, 0};
      } else {
        for (size_t each = 0; each < tile.frames; ++each) {
          const auto sample = static_cast<Sample>(tile.samplesOf<Stored>(each)[i]);
          const uint flags = S::flagsOfSample(sample, tile.flags[each][i], tile.isCorrected, &rules_);
          batch = S::addToMoments(batch, sample, flags, low, high);
        }
      }
      totals_[pixel] = S::mergeMoments(totals_[pixel], batch);
    }
  }

 private:
  typename S::Rules rules_;
  std::span<const Sample> windows_;
  std::span<Moments> totals_;
};

}  // namespace

size_t momentBytes(SampleType type) {
  return withWideType(type, [](auto wide) { return sizeof(typename Statistics<decltype(wide)>::Moments); });
}

void gatherMoments(const Samples& samples, std::span<const std::byte> windows, std::span<std::byte> moments) {
  Pass pass{"addMoments", windows, moments, {}, [&](auto part) { mergeMoments(samples.type, moments, part); }, {}};
  pass.band = [&, pixels = samples.pixels](size_t begin, size_t end) {
    return Band{slicesOfPlanes(windows.empty() ? 0 : 2, pixels, windows.size() / (2 * pixels), begin, end),
                slicesOfPlanes(1, pixels, moments.size() / pixels, begin, end)};
  };
  withSampleType(samples.type, [&](auto stored) {
    using Stored = decltype(stored);
    pass.addTile = MomentsAdder<Stored>(samples.validity, windows, moments);
  });
  samples.run(pass, 1);
}

void mergeMoments(SampleType type, std::span<std::byte> total, std::span<const std::byte> part) {
  withWideType(type, [&](auto wide) {
    using S = Statistics<decltype(wide)>;
    const auto totals = viewAs<typename S::Moments>(total);
    const auto parts = viewAs<const typename S::Moments>(part);
    parallelRanges(totals.size(), kPixelsPerTask, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) totals[i] = S::mergeMoments(totals[i], parts[i]);
    });
  });
}

void summarise(SampleType type, std::span<const std::byte> moments, const Line& line, const Summary& summary) {
  withWideType(type, [&](auto wide) {
    using S = Statistics<decltype(wide)>;
    const auto totals = viewAs<const typename S::Moments>(moments);
    parallelRanges(totals.size(), kPixelsPerTask, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) {
        const auto& total = totals[i];
        const auto set = [&](auto plane, auto value) {
          if (!plane.empty()) plane[i] = value;
        };
        // Processors differ in the sign of the NaN that arithmetic gives.
        const auto ifAny = [&](double value, uint least = 1) { return total.count >= least ? value : NAN; };
        const double scale = line.scaleAt(i);
        set(summary.mean, ifAny(line.at(i, S::meanOf(total))));
        set(summary.variance, ifAny(S::varianceOf(total) * scale * scale, 2));
        set(scale < 0 ? summary.max : summary.min, ifAny(line.at(i, total.min)));
        set(scale < 0 ? summary.min : summary.max, ifAny(line.at(i, total.max)));
        set(summary.count, total.count);
        set(summary.saturated, total.saturated);
        set(summary.error, total.error);
        set(summary.outside, total.outside);
      }
    });
  });
}

}  // namespace fiducial::statistics
