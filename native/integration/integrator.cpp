#include "integration/integrator.hpp"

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

void integrateSeries(const FramePlan& plan, const Task& task, std::span<const std::unique_ptr<Integrator>> integrators,
                     const SumsSink& sink, const JobControl& control) {
  Stream stream;
  stream.backEnds = integrators.size();
  stream.batchFrames = divideUp(plan.frames(), integrators.size());
  for (const auto& integrator : integrators) {
    stream.batchFrames = std::min(stream.batchFrames, integrator->mostFramesPerBatch());
    stream.batchesEach = std::max(stream.batchesEach, integrator->batchesUnderWay());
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
