#include "opencl/kernel_timing.hpp"

#include <algorithm>
#include <chrono>

#include "io/frame_reader.hpp"
#include "pipeline/stream.hpp"

namespace fiducial::opencl {
namespace {

constexpr size_t kRounds = 9;
constexpr size_t kCopyBytes = size_t{1} << 30;

// Times rounds of work queued back to back, so that the wait at a round's end counts for little.
template <typename Enqueue>
double medianSeconds(cl_command_queue queue, size_t repetitions, const Enqueue& enqueue) {
  std::vector<double> rounds;
  for (size_t round = 0; round <= kRounds; ++round) {
    const auto began = std::chrono::steady_clock::now();
    for (size_t i = 0; i < repetitions; ++i) enqueue();
    check(api().clFinish(queue), "finish its work");
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - began;
    if (round > 0) rounds.push_back(elapsed.count() / static_cast<double>(repetitions));
  }
  std::ranges::sort(rounds);
  return rounds[kRounds / 2];
}

}  // namespace

KernelTiming timeKernel(const DeviceCorrector& corrector, const FramePlan& plan) {
  const Correction& correction = corrector.correction;
  const DeviceInfo& info = corrector.device.info();
  const size_t repetitions = info.isGpu ? 100 : 1;
  const size_t rawBytes = correction.stride * sizeOf(plan.layout.type);
  KernelTiming timing;
  timing.frames = std::min(plan.frames(), framesPerBatch(correction, corrector));
  DeviceBatch batch(corrector, timing.frames);
  FrameReader(plan).readNext(timing.frames, batch.raw(), rawBytes);

  timing.uploadBytes = timing.frames * rawBytes;
  timing.uploadSeconds = medianSeconds(batch.queue(), 2, [&] { batch.upload(timing.frames); });

  timing.kernelBytes = timing.frames * correction.bytesPerFrame() + correction.fixedFlags.bytes() +
                       correction.dark.bytes() + correction.scale.bytes() + correction.darkVariance.bytes() +
                       correction.flatVariance.bytes();
  timing.kernelSeconds = medianSeconds(batch.queue(), repetitions, [&] { batch.compute(timing.frames); });

  // The source holds the frames over and over: zeros may copy faster than data.
  const size_t wanted = info.isGpu ? std::min(kCopyBytes, info.memoryBytes / 8) : timing.uploadBytes;
  const size_t copyBytes = std::min(wanted, info.largestBufferBytes);
  const Owned<cl_mem> source = corrector.device.makeBuffer(copyBytes);
  const Owned<cl_mem> target = corrector.device.makeBuffer(copyBytes);
  for (size_t at = 0; at < copyBytes; at += timing.uploadBytes) {
    check(api().clEnqueueWriteBuffer(batch.queue(), source.get(), CL_TRUE, at,
                                     std::min(timing.uploadBytes, copyBytes - at), batch.raw(), 0, nullptr, nullptr),
          "receive the frames");
  }
  timing.copyBytes = 2 * copyBytes;
  timing.copySeconds = medianSeconds(batch.queue(), repetitions, [&] {
    check(api().clEnqueueCopyBuffer(batch.queue(), source.get(), target.get(), 0, 0, copyBytes, 0, nullptr, nullptr),
          "copy a buffer");
  });
  return timing;
}

}  // namespace fiducial::opencl
