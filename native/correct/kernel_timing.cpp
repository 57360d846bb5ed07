#include "correct/kernel_timing.hpp"

#include <algorithm>
#include <chrono>
#include <functional>

#include "correct/device_correction.hpp"

namespace fiducial::opencl {
namespace {

constexpr size_t kRounds = 15;
constexpr size_t kLongSeries = 100'000;
constexpr size_t kCopyBytes = size_t{1} << 30;

}  // namespace

std::vector<double> medianSeconds(cl_command_queue queue, size_t repetitions,
                                  const std::vector<std::function<void()>>& jobs) {
  std::vector<std::vector<double>> rounds(jobs.size());
  for (size_t round = 0; round <= kRounds; ++round) {
    for (size_t job = 0; job < jobs.size(); ++job) {
      const auto began = std::chrono::steady_clock::now();
      for (size_t i = 0; i < repetitions; ++i) jobs[job]();
      finish(queue);
      const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - began;
      if (round > 0) rounds[job].push_back(elapsed.count() / static_cast<double>(repetitions));
    }
  }
  std::vector<double> medians;
  for (std::vector<double>& times : rounds) {
    std::ranges::sort(times);
    medians.push_back(times[kRounds / 2]);
  }
  return medians;
}

KernelTiming timeKernel(Device& device, const Correction& correction, const FramePlan& plan) {
  const DeviceInfo& info = device.info();
  const size_t rawBytes = correction.stride * sizeOf(plan.layout.type);
  KernelTiming timing;
  timing.frames = std::min(plan.frames(), framesPerBatch(correction, *makeCorrector(device, correction), kLongSeries));
  timing.kernelBytes = timing.frames * correction.bytesPerFrame() + correction.fixedFlags.bytes() +
                       correction.dark.size_bytes() + correction.scale.bytes() + correction.darkVariance.size_bytes() +
                       correction.divisorVariance.bytes();
  const DeviceMaps maps(device, correction);
  DeviceCorrection batch(maps, timing.frames);
  FrameReader reader(plan);
  batch.read(reader, timing.frames);
  timing.uploadBytes = timing.frames * rawBytes;
  timing.uploadSeconds = medianSeconds(batch.queue(), 1, {[&] { batch.upload(); }})[0];

  // The source holds the frames over and over: zeros may copy faster than data.
  const size_t large = std::min({info.isGpu ? kCopyBytes : 0, info.memoryBytes / 8, info.largestBufferBytes});
  const std::array copyBytes{timing.uploadBytes, std::max(large, timing.uploadBytes)};
  const Owned<cl_mem> source = device.makeBuffer(copyBytes[1]);
  const Owned<cl_mem> target = device.makeBuffer(copyBytes[1]);
  for (size_t at = 0; at < copyBytes[1]; at += timing.uploadBytes) {
    check(api().clEnqueueCopyBuffer(batch.queue(), batch.raw(), source.get(), 0, at,
                                    std::min(timing.uploadBytes, copyBytes[1] - at), 0, nullptr, nullptr),
          "copy a buffer");
  }
  const auto copy = [&](size_t bytes) {
    check(api().clEnqueueCopyBuffer(batch.queue(), source.get(), target.get(), 0, 0, bytes, 0, nullptr, nullptr),
          "copy a buffer");
  };
  const std::vector<double> seconds = medianSeconds(
      batch.queue(), info.isGpu ? 20 : 1,
      {[&] { copy(copyBytes[0]); }, [&] { copy(copyBytes[1]); }, [&] { batch.compute(0, timing.frames); }});
  const auto rate = [&](size_t size) { return static_cast<double>(copyBytes[size]) / seconds[size]; };
  const size_t faster = rate(1) > rate(0) ? 1 : 0;
  timing.copyBytes = 2 * copyBytes[faster];
  timing.copySeconds = seconds[faster];
  timing.kernelSeconds = seconds[2];
  return timing;
}

}  // namespace fiducial::opencl
