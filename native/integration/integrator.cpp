#include "integration/integrator.hpp"

#include <cmath>
#include <cstring>
#include <vector>

#include "support/parallel.hpp"

namespace fiducial::integration {
namespace {

// A factor that all of a frame's pixels share changes none of the clipping's choices, so it is applied to the bins.
void scaleFrames(std::span<BinSums> sums, std::span<const float> scales) {
  const size_t bins = sums.size() / scales.size();
  for (size_t frame = 0; frame < scales.size(); ++frame) {
    for (BinSums& bin : sums.subspan(frame * bins, bins)) {
      bin.signal = bin.signal * scales[frame];
      bin.variance = bin.variance * scales[frame] * scales[frame];
    }
  }
}

}  // namespace

void IntegratingBatch::start(size_t firstFrame, size_t frames) {
  prepare(firstFrame, frames);
  runPass(PASS_ALL, frames, {});
  if (task_.clip) clip(frames);
}

// The scatter has a pass of its own, about the mean: in floats, a difference of squares would not survive an outlier.
void IntegratingBatch::clip(size_t frames) {
  constexpr int kMostRounds = 5;
  const size_t count = frames * task_.matrix.bins();
  const Buffer<BinWindow> windows(count);
  const Buffer<BinSums> before(count);
  std::ranges::fill(windows.span(), BinWindow{0, INFINITY, 0});
  wait();
  for (int round = 0; round < kMostRounds; ++round) {
    std::copy_n(sums(), count, before.data());
    for (size_t i = 0; i < count; ++i) windows[i].mean = before[i].signal / before[i].divisor;
    runPass(PASS_SCATTER, frames, windows.span());
    wait();
    const BinSums* scatter = sums();
    for (size_t i = 0; i < count; ++i) {
      windows[i].centre = windows[i].mean;
      windows[i].spread = std::sqrt(scatter[i].variance / scatter[i].divisor);
    }
    runPass(PASS_KEPT, frames, windows.span());
    wait();
    // Further rounds leave a settled frame as it is, so its result does not depend on its batch.
    if (std::memcmp(before.data(), sums(), before.bytes()) == 0) return;
  }
}

void integrateSeries(const FramePlan& plan, const Task& task, std::span<const std::unique_ptr<Integrator>> integrators,
                     const SumsSink& sink, const JobControl& control) {
  Stream stream;
  stream.backEnds = integrators.size();
  stream.batchFrames = divideUp(plan.frames(), integrators.size());
  for (const auto& integrator : integrators) {
    stream.batchFrames = std::min(stream.batchFrames, integrator->mostFramesPerBatch());
  }
  stream.makeBatch = [&](size_t backEnd) { return integrators[backEnd]->makeBatch(stream.batchFrames); };
  std::vector<BinSums> scaled;
  stream.deliver = [&](const Batch& batch, size_t firstFrame, size_t frames) {
    const std::span sums(static_cast<const IntegratingBatch&>(batch).sums(), frames * task.matrix.bins());
    if (task.correction.frameScales.empty()) return sink(firstFrame, frames, sums);
    scaled.assign(sums.begin(), sums.end());
    scaleFrames(scaled, task.correction.frameScales.subspan(firstFrame, frames));
    sink(firstFrame, frames, scaled);
  };
  streamBatches(plan, stream, control);
}

}  // namespace fiducial::integration
