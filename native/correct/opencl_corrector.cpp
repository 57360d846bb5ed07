#include "correct/opencl_corrector.hpp"

#include <algorithm>

#include "correct/device_correction.hpp"

namespace fiducial::opencl {
namespace {

constexpr size_t kSmallBatchBytes = size_t{80} << 20;
constexpr size_t kLargeBatchBytes = size_t{512} << 20;

class DeviceBatch final : public CorrectedBatch {
 public:
  DeviceBatch(const DeviceMaps& maps, size_t frames) : stride_(maps.correction.stride), corrected_(maps, frames) {
    for (size_t plane = 0; plane < kPlaneCount; ++plane) {
      if (maps.correction.outputs[plane])
        hostPlanes_[plane].emplace(maps.device, corrected_.queue(), bytesOf(plane, frames));
    }
  }

  void read(FrameReader& reader, size_t frames) override { corrected_.read(reader, frames); }

  void start(size_t firstFrame, size_t frames) override {
    corrected_.upload();
    corrected_.compute(firstFrame, frames);
    corrected_.fetchStatistics(frames);
    for (const Plane plane : {Counts, Value, Variance, Flags}) {
      if (!hostPlanes_[plane]) continue;
      enqueueDownload(corrected_.queue(), corrected_.plane(plane), hostPlanes_[plane]->data(), bytesOf(plane, frames));
    }
    flush(corrected_.queue());
  }

  void wait() override { corrected_.wait(); }
  const std::byte* plane(Plane plane) const override { return hostPlanes_[plane]->data(); }
  FrameStatistics statistics(size_t frame) const override { return corrected_.statistics(frame); }

 private:
  size_t bytesOf(size_t plane, size_t frames) const { return frames * stride_ * kPlanePixelBytes[plane]; }

  size_t stride_;
  DeviceCorrection corrected_;
  std::array<std::optional<PinnedBuffer>, kPlaneCount> hostPlanes_;
};

class DeviceCorrector final : public Corrector {
 public:
  DeviceCorrector(Device& device, const Correction& correction) : maps_(device, correction) {}

  size_t batchBytes(size_t jobBytes) const override { return batchBytesOn(maps_.device.info(), jobBytes); }

  std::unique_ptr<CorrectedBatch> makeBatch(size_t frames) override {
    return std::make_unique<DeviceBatch>(maps_, frames);
  }

 private:
  DeviceMaps maps_;
};

}  // namespace

size_t batchBytesOn(const DeviceInfo& info, size_t jobBytes) {
  // Pinning a byte costs some twenty times what moving it does, so only a long job gets large batches.
  const size_t earned = std::clamp(jobBytes / 60, kSmallBatchBytes, kLargeBatchBytes);
  const size_t wanted = info.sharesHostMemory ? kSmallBatchBytes : earned;
  // The ring leaves most of the device to the desktop and to other programs.
  return std::min({wanted, info.memoryBytes / 12, info.largestBufferBytes});
}

std::unique_ptr<Corrector> makeCorrector(Device& device, const Correction& correction) {
  return std::make_unique<DeviceCorrector>(device, correction);
}

}  // namespace fiducial::opencl
