#include "warp/warpers.hpp"

#include <stdexcept>

#include "correct/cpu_corrector.hpp"
#include "support/parallel.hpp"

namespace fiducial::warp {
namespace {

constexpr size_t kPixelsPerTask = 16384;
constexpr int kRun = 128;

template <int TAPS>
struct Formulas {
#include "kernels/warp.h"
};

struct OutputFrame {
  float* value;
  float* variance;
  uint8_t* flags;
};

// Frames lie `stride` pixels apart on both sides.
struct Work {
  const Table& table;
  const WarpFrame& first;
  const OutputFrame& output;
  size_t frames;
  size_t stride;

  template <typename Formula>
  void apply(size_t begin, size_t end, const Formula& formula) const {
    for (size_t at = 0; at < frames * stride; at += stride) {
      const WarpFrame frame{first.value + at, first.variance + at, first.flags + at, first.columns, first.pixels};
      for (size_t pixel = begin; pixel < end; ++pixel) {
        const Warped warped = formula(frame, pixel);
        output.value[at + pixel] = warped.value;
        output.variance[at + pixel] = warped.variance;
        output.flags[at + pixel] = static_cast<uint8_t>(warped.flags);
      }
    }
  }
};

// The weights of a run of pixels are computed side by side, and serve every frame.
template <int TAPS>
FIDUCIAL_VECTORISED __attribute__((flatten)) void interpolateSpan(const Work& work, size_t begin, size_t end) {
  float rowWeights[TAPS * kRun];
  float columnWeights[TAPS * kRun];
  for (; begin < end; begin += kRun) {
    const int count = static_cast<int>(std::min<size_t>(kRun, end - begin));
    const WarpSource* sources = &work.table.sources[begin];
#pragma omp simd
    for (int i = 0; i < count; ++i) {
      UNROLLED for (int tap = 0; tap < TAPS; ++tap) {
        rowWeights[tap * kRun + i] = Formulas<TAPS>::weightOf(tap, sources[i].rowFraction);
        columnWeights[tap * kRun + i] = Formulas<TAPS>::weightOf(tap, sources[i].columnFraction);
      }
    }
    work.apply(begin, begin + count, [&](const WarpFrame& frame, size_t pixel) {
      const size_t i = pixel - begin;
      return Formulas<TAPS>::interpolate(frame, sources[i], work.table.flagTaps, rowWeights + i, columnWeights + i,
                                         kRun);
    });
  }
}

void redistributeSpan(const Work& work, size_t begin, size_t end) {
  const Table& table = work.table;
  work.apply(begin, end, [&](const WarpFrame& frame, size_t pixel) {
    return Formulas<1>::sumOverlaps(frame, table.overlaps.data(), table.starts[pixel], table.starts[pixel + 1]);
  });
}

void warpSpan(const Work& work, size_t begin, size_t end) {
  switch (work.table.taps) {
    case 0:
      return redistributeSpan(work, begin, end);
    case 1:
      return interpolateSpan<1>(work, begin, end);
    case 2:
      return interpolateSpan<2>(work, begin, end);
    case 4:
      return interpolateSpan<4>(work, begin, end);
    case 6:
      return interpolateSpan<6>(work, begin, end);
    case 8:
      return interpolateSpan<8>(work, begin, end);
    case 10:
      return interpolateSpan<10>(work, begin, end);
    default:
      throw std::invalid_argument("there is no such kernel");
  }
}

class CpuBatch final : public CorrectedBatch {
 public:
  CpuBatch(const Table& table, size_t stride, size_t frames, std::unique_ptr<CorrectedBatch> corrected)
      : table_(table), stride_(stride), corrected_(std::move(corrected)) {
    for (const Plane plane : kWarpedPlanes)
      planes_[plane] = Buffer<std::byte>(frames * stride * kPlanePixelBytes[plane]);
  }

  void read(FrameReader& reader, size_t frames) override { corrected_->read(reader, frames); }

  void start(size_t firstFrame, size_t frames) override {
    corrected_->start(firstFrame, frames);
    corrected_->wait();
    const WarpFrame first{reinterpret_cast<const float*>(corrected_->plane(Value)),
                          reinterpret_cast<const float*>(corrected_->plane(Variance)),
                          reinterpret_cast<const uint8_t*>(corrected_->plane(Flags)), table_.columns,
                          static_cast<int>(table_.pixels())};
    const OutputFrame output{reinterpret_cast<float*>(planes_[Value].data()),
                             reinterpret_cast<float*>(planes_[Variance].data()),
                             reinterpret_cast<uint8_t*>(planes_[Flags].data())};
    const Work work{table_, first, output, frames, stride_};
    parallelRanges(table_.pixels(), kPixelsPerTask, [&](size_t begin, size_t end) { warpSpan(work, begin, end); });
  }

  void wait() override {}
  const std::byte* plane(Plane plane) const override { return planes_[plane].data(); }
  FrameStatistics statistics(size_t frame) const override { return corrected_->statistics(frame); }

 private:
  const Table& table_;
  size_t stride_;
  std::unique_ptr<CorrectedBatch> corrected_;
  std::array<Buffer<std::byte>, kPlaneCount> planes_;
};

class CpuWarper final : public Corrector {
 public:
  CpuWarper(const Table& table, const Correction& correction)
      : table_(table), stride_(correction.stride), corrector_(cpu::makeCorrector(correction)) {}

  // Each plane is held twice.
  size_t batchBytes(size_t jobBytes) const override { return corrector_->batchBytes(jobBytes) / 2; }

  std::unique_ptr<CorrectedBatch> makeBatch(size_t frames) override {
    return std::make_unique<CpuBatch>(table_, stride_, frames, corrector_->makeBatch(frames));
  }

 private:
  const Table& table_;
  size_t stride_;
  std::unique_ptr<Corrector> corrector_;
};

}  // namespace

std::unique_ptr<Corrector> makeCpuWarper(const Table& table, const Correction& correction) {
  return std::make_unique<CpuWarper>(table, correction);
}

}  // namespace fiducial::warp
