#include "correct/read_map.hpp"

#include "io/frame_reader.hpp"
#include "support/buffer.hpp"
#include "support/parallel.hpp"

namespace fiducial {
namespace {

constexpr size_t kPixelsPerTask = size_t{1} << 16;

// Welford's running mean and sum of squared deviations.
struct Moments {
  double count;
  double mean;
  double squares;

  void add(double sample) {
    const double step = sample - mean;
    mean += step / ++count;
    squares += step * (sample - mean);
  }
};

template <typename Raw>
Buffer<Raw> readOne(FrameReader& reader, size_t pixels) {
  Buffer<Raw> frame(pixels);
  reader.readNext(1, reinterpret_cast<std::byte*>(frame.data()), frame.bytes());
  return frame;
}

}  // namespace

void averageFrames(const FramePlan& plan, const Validity& validity, std::span<float> mean,
                   std::span<float> varianceOfMean, const JobControl& control) {
  const size_t pixels = plan.layout.pixels();
  const Buffer<Moments> moments(pixels);
  FrameReader reader(plan);
  withSampleType(plan.layout.type, [&](auto sample) {
    using Raw = decltype(sample);
    using F = Formulas<Raw>;
    const auto rules = F::rulesFrom(validity);
    for (size_t done = 0, total = plan.frames(); done < total; control.reportProgress(++done)) {
      control.throwIfCancelled();
      const Buffer<Raw> frame = readOne<Raw>(reader, pixels);
      parallelRanges(pixels, kPixelsPerTask, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) {
          const auto wide = static_cast<typename F::sample_t>(frame[i]);
          if (!F::classify(wide, 0, &rules, MAX_ERROR_RANGES)) moments[i].add(wide);
        }
      });
    }
  });
  parallelRanges(pixels, kPixelsPerTask, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const Moments& m = moments[i];
      mean[i] = m.count > 0 ? static_cast<float>(m.mean) : NAN;
      if (varianceOfMean.empty()) continue;
      varianceOfMean[i] = m.count > 1 ? static_cast<float>(m.squares / (m.count - 1) / m.count) : NAN;
    }
  });
}

void readMask(const FramePlan& plan, uint32_t bits, std::span<uint8_t> mask) {
  FrameReader reader(plan);
  withSampleType(plan.layout.type, [&](auto sample) {
    using Raw = decltype(sample);
    const Buffer<Raw> frame = readOne<Raw>(reader, mask.size());
    for (size_t i = 0; i < mask.size(); ++i) {
      if constexpr (std::is_integral_v<Raw>) {
        mask[i] = bits ? (static_cast<uint32_t>(frame[i]) & bits) != 0 : frame[i] != 0;
      } else {
        mask[i] = frame[i] != 0;
      }
    }
  });
}

}  // namespace fiducial
