#include "correct/corrector.hpp"

#include "support/parallel.hpp"

namespace fiducial {

size_t framesPerBatch(const Correction& correction, const Corrector& corrector, size_t seriesFrames) {
  constexpr size_t kMostFramesPerBatch = 32;
  const size_t bytes = corrector.batchBytes(seriesFrames * correction.bytesPerFrame());
  const size_t frames = std::clamp<size_t>(bytes / correction.bytesPerFrame(), 1, kMostFramesPerBatch);
  // The OpenCL kernel takes frames in pairs.
  return frames > 1 ? frames / 2 * 2 : 1;
}

std::vector<FrameStatistics> correctSeries(const FramePlan& plan, const Correction& correction,
                                           std::span<const std::unique_ptr<Corrector>> correctors,
                                           const FrameSink& sink, const JobControl& control) {
  Stream stream;
  stream.backEnds = correctors.size();
  stream.batchFrames = divideUp(plan.frames(), correctors.size());
  for (const auto& corrector : correctors) {
    stream.batchFrames = std::min(stream.batchFrames, framesPerBatch(correction, *corrector, plan.frames()));
  }
  stream.makeBatch = [&](size_t backEnd) { return correctors[backEnd]->makeBatch(stream.batchFrames); };

  std::vector<FrameStatistics> statistics;
  stream.deliver = [&](const Batch& finished, size_t firstFrame, size_t frames) {
    const auto& batch = static_cast<const CorrectedBatch&>(finished);
    for (size_t i = 0; i < frames; ++i) {
      statistics.push_back(batch.statistics(i));
      for (const Plane plane : {Counts, Value, Variance, Flags}) {
        if (!correction.outputs[plane]) continue;
        const size_t pixelBytes = kPlanePixelBytes[plane];
        sink(plane, firstFrame + i,
             {batch.plane(plane) + i * correction.stride * pixelBytes, correction.layout.pixels() * pixelBytes});
      }
    }
  };
  streamBatches(plan, stream, control);
  return statistics;
}

}  // namespace fiducial
