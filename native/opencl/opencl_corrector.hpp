#pragma once

#include <optional>

#include "opencl/device.hpp"
#include "opencl/pinned_buffer.hpp"
#include "pipeline/corrector.hpp"

namespace fiducial::opencl {

class DeviceCorrector final : public Corrector {
 public:
  DeviceCorrector(Device& openedDevice, const Correction& jobCorrection);

  size_t batchBytes(size_t jobBytes) const override;
  std::unique_ptr<Batch> makeBatch(size_t frames) override;

  Device& device;
  const Correction& correction;
  const size_t groupSize;
  const cl_program program;
  const Owned<cl_mem> fixedFlags;
  const Owned<cl_mem> dark;
  const Owned<cl_mem> scale;
  const Owned<cl_mem> darkVariance;
  const Owned<cl_mem> flatVariance;
};

// Each batch has a queue of its own, so that one can upload while another computes or downloads.
class DeviceBatch final : public Batch {
 public:
  DeviceBatch(const DeviceCorrector& corrector, size_t frames);

  std::byte* raw() override { return hostRaw_.data(); }
  void start(size_t frames) override;
  void wait() override;
  const std::byte* plane(Plane plane) const override { return hostPlanes_[plane]->data(); }
  FrameStatistics statistics(size_t frame) const override;

  // The steps of start(). After compute() the planes lie on the device, where a later stage on the same queue
  // can take them with no download.
  void upload(size_t frames);
  void compute(size_t frames);
  void download(size_t frames);
  cl_command_queue queue() const { return queue_.get(); }

 private:
  const DeviceCorrector& corrector_;
  const Correction& correction_;
  const size_t tiles_;
  const size_t tallyBytes_;
  Owned<cl_command_queue> queue_;
  Kernel correctFrames_;
  Kernel totalTallies_;
  Owned<cl_mem> raw_;
  std::array<Owned<cl_mem>, kPlaneCount> planes_;
  Owned<cl_mem> tileTallies_;
  Owned<cl_mem> frameTallies_;
  PinnedBuffer hostRaw_;
  std::array<std::optional<PinnedBuffer>, kPlaneCount> hostPlanes_;
  PinnedBuffer hostTallies_;
};

}  // namespace fiducial::opencl
