#pragma once

#include "correct/correction.hpp"
#include "devices/device_frames.hpp"

namespace fiducial::opencl {

// A Correction's kernel and maps on one device, shared by all its batches. The Correction must outlive it.
struct DeviceMaps {
  DeviceMaps(Device& openedDevice, const Correction& jobCorrection);

  Device& device;
  const Correction& correction;
  const SizedProgram sized;
  const Owned<cl_mem> fixedFlags;
  const Owned<cl_mem> dark;
  const Owned<cl_mem> scale;
  const Owned<cl_mem> darkVariance;
  const Owned<cl_mem> divisorVariance;
  const Owned<cl_mem> earlierScale;
  const Owned<cl_mem> pedestals;
  const Owned<cl_mem> inverseGains;
  const Owned<cl_mem> background;
  const Owned<cl_mem> backgroundVariance;
  const Owned<cl_mem> subtractions;
  const Owned<cl_mem> frameScales;
};

// A batch of frames from the files to their corrected planes, which stay on the device for a later stage on the
// same queue. Each batch has a queue of its own, so that one can upload while another computes or downloads.
class DeviceCorrection {
 public:
  DeviceCorrection(const DeviceMaps& maps, size_t frames);

  void read(FrameReader& reader, size_t frames);
  void upload();
  // `firstFrame` is counted from the start of the plan.
  void compute(size_t firstFrame, size_t frames);
  // Queues the download that statistics() needs.
  void fetchStatistics(size_t frames);
  // Finishes the queue, and throws if a frame did not decode.
  void wait();

  cl_command_queue queue() const { return queue_.get(); }
  // Frames lie `stride` pixels apart.
  cl_mem raw() const { return input_.buffer(); }
  cl_mem plane(Plane plane) const { return planes_[plane].get(); }
  FrameStatistics statistics(size_t frame) const;

 private:
  const DeviceMaps& maps_;
  const Correction& correction_;
  const size_t tiles_;
  const size_t tallyBytes_;
  Owned<cl_command_queue> queue_;
  DeviceFrames input_;
  Kernel correctFrames_;
  Kernel totalTallies_;
  std::array<Owned<cl_mem>, kPlaneCount> planes_;
  Owned<cl_mem> tileTallies_;
  Owned<cl_mem> frameTallies_;
  PinnedBuffer hostTallies_;
  std::optional<PinnedBuffer> storedVariance_;
  size_t storedBytes_ = 0;
};

}  // namespace fiducial::opencl
