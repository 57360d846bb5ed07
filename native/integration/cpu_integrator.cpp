// Vectors are passed only to functions that are inlined, so their calling convention does not matter.
#pragma GCC diagnostic ignored "-Wpsabi"

#include "integration/cpu_integrator.hpp"

#include "integration/summer.hpp"

namespace fiducial::integration {
namespace {

constexpr size_t kLanes = 8;
// Clipping keeps the signal and the variance of all its lanes. This is enough for a 16M detector.
constexpr size_t kMostKeptBytes = size_t{1280} << 20;

template <size_t N>
class CpuIntegrator final : public Integrator {
 public:
  explicit CpuIntegrator(const Task& task) : task_(task), summer_(task) {}

  // Frames are worth taking by whole sets of lanes, unless those would crowd the memory.
  size_t mostFramesPerBatch() const override {
    const size_t planes = task_.correction.storedVariance ? 2 : 1;
    const size_t bytes = planes * task_.correction.layout.bytes() + task_.matrix.bins() * sizeof(BinSums);
    const size_t sets = std::clamp<size_t>((size_t{32} << 20) / (bytes * N), 1, 4);
    return std::clamp<size_t>((size_t{640} << 20) / bytes, 1, sets * N);
  }

  std::unique_ptr<IntegratingBatch> makeBatch(size_t frames) override {
    return std::make_unique<CpuBatch>(*this, frames);
  }

 private:
  class CpuBatch final : public IntegratingBatch {
   public:
    CpuBatch(CpuIntegrator& owner, size_t frames)
        : owner_(owner),
          task_(owner.task_),
          input_(task_.correction.layout, frames),
          storedVariance_(task_.correction.storedVariance ? frames * task_.correction.stride : 0),
          sums_(frames * task_.matrix.bins()) {}

    void read(FrameReader& reader, size_t frames) override {
      if (auto* into = reinterpret_cast<std::byte*>(storedVariance_.data()))
        task_.correction.readStoredVariance(reader, frames, into);
      input_.read(reader, frames);
    }

    void start(size_t firstFrame, size_t frames) override {
      for (size_t first = 0; first < frames; first += N) {
        owner_.summer_.run(input_, storedVariance_.data(), firstFrame, first, std::min(N, frames - first),
                           &sums_[first * task_.matrix.bins()]);
      }
    }

    void wait() override {}
    const BinSums* sums() const override { return sums_.data(); }

   private:
    CpuIntegrator& owner_;
    const Task& task_;
    cpu::HostFrames input_;
    Buffer<float> storedVariance_;
    Buffer<BinSums> sums_;
  };

  const Task& task_;
  Summer<N> summer_;
};

}  // namespace

std::unique_ptr<Integrator> makeCpuIntegrator(const Task& task) {
  const size_t keptBytes = task.clip ? task.correction.layout.pixels() * kLanes * 2 * sizeof(float) : 0;
  if (task.frames == 1 || keptBytes > kMostKeptBytes) return std::make_unique<CpuIntegrator<1>>(task);
  return std::make_unique<CpuIntegrator<kLanes>>(task);
}

}  // namespace fiducial::integration
