#include "cpu/correct_span.hpp"
#include "statistics/worker.hpp"
#include "support/parallel.hpp"

namespace fiducial::statistics {
namespace {

constexpr size_t kTaskPixels = 8 * kTilePixels;

// It adds straight to the pass's totals, since the CPU does not fail by itself.
class CpuWorker final : public Worker {
 public:
  explicit CpuWorker(const Work& work)
      : work_(work),
        sampleBytes_(sizeOf(work.correction.layout.type)),
        // Frames that lie a power of two apart would compete for the same sets of the cache.
        stride_(work.correction.stride + 64 * 5),
        raw_(work.batchFrames * stride_ * sampleBytes_),
        correctSpan_(work.isCorrected ? cpu::spanCorrector(work.correction) : nullptr) {}

  size_t lanes() const override { return 1; }
  void begin(const Pass& pass) override { pass_ = &pass; }
  void collect(bool) override {}

  void add(size_t, FrameReader& reader, size_t frames) override {
    reader.readNext(frames, raw_.data(), stride_ * sampleBytes_);
    parallelRanges(work_.correction.layout.pixels(), kTaskPixels, [&](size_t begin, size_t end) {
      work_.isCorrected ? addCorrected(begin, end, frames) : addRaw(begin, end, frames);
    });
  }

 private:
  void addRaw(size_t begin, size_t end, size_t frames) const {
    for (size_t first = begin; first < end; first += kTilePixels) {
      pass_->addTile({first, std::min(kTilePixels, end - first), frames, &raw_[first * sampleBytes_],
                      &work_.correction.fixedFlags[first], stride_, false});
    }
  }

  void addCorrected(size_t begin, size_t end, size_t frames) const {
    constexpr size_t kStep = kTilePixels + 16;
    const Buffer<float> values(frames * kStep);
    const Buffer<uint8_t> flags(frames * kStep);
    for (size_t first = begin; first < end; first += kTilePixels) {
      const size_t pixels = std::min(kTilePixels, end - first);
      for (size_t frame = 0; frame < frames; ++frame) {
        correctSpan_(&raw_[frame * stride_ * sampleBytes_], first, first + pixels,
                     {.value = &values[frame * kStep], .flags = &flags[frame * kStep]});
      }
      pass_->addTile({first, pixels, frames, as_bytes(values.span()).data(), flags.data(), kStep, true});
    }
  }

  Work work_;
  size_t sampleBytes_;
  size_t stride_;
  Buffer<std::byte> raw_;
  cpu::SpanCorrector correctSpan_;
  const Pass* pass_ = nullptr;
};

}  // namespace

std::unique_ptr<Worker> makeCpuWorker(const Work& work) { return std::make_unique<CpuWorker>(work); }

}  // namespace fiducial::statistics
