#include "pipeline/stream.hpp"

#include <chrono>
#include <future>

#include "io/frame_reader.hpp"
#include "support/channel.hpp"
#include "support/parallel.hpp"

namespace fiducial {
namespace {

// One batch being read, one on the device and one being delivered.
constexpr size_t kBatchesPerCorrector = 3;
constexpr size_t kMostFramesPerBatch = 32;

struct Work {
  Batch* batch = nullptr;
  size_t firstFrame = 0;
  size_t frames = 0;
};

class CloseOnExit {
 public:
  explicit CloseOnExit(Channel<Work>& channel) : channel_(channel) {}
  ~CloseOnExit() { channel_.close(); }

 private:
  Channel<Work>& channel_;
};

void deliver(const Work& work, const Correction& correction, const FrameSink& sink, StreamResult& result) {
  for (size_t i = 0; i < work.frames; ++i) {
    result.statistics.push_back(work.batch->statistics(i));
    for (const Plane plane : {Counts, Value, Variance, Flags}) {
      if (!correction.outputs[plane]) continue;
      const size_t pixelBytes = kPlanePixelBytes[plane];
      sink(plane, work.firstFrame + i,
           {work.batch->plane(plane) + i * correction.stride * pixelBytes, correction.layout.pixels() * pixelBytes});
    }
  }
}

}  // namespace

size_t framesPerBatch(const Correction& correction, const Corrector& corrector, size_t seriesFrames) {
  const size_t bytes = corrector.batchBytes(seriesFrames * correction.bytesPerFrame());
  const size_t frames = std::clamp<size_t>(bytes / correction.bytesPerFrame(), 1, kMostFramesPerBatch);
  // The OpenCL kernel takes frames in pairs.
  return frames > 1 ? frames / 2 * 2 : 1;
}

StreamResult streamFrames(const FramePlan& plan, const Correction& correction,
                          std::span<const std::unique_ptr<Corrector>> correctors, const FrameSink& sink,
                          const JobControl& control) {
  const size_t total = plan.frames();
  StreamResult result;
  if (total == 0) return result;
  size_t batchFrames = divideUp(total, correctors.size());
  for (const auto& corrector : correctors)
    batchFrames = std::min(batchFrames, framesPerBatch(correction, *corrector, total));

  std::vector<std::unique_ptr<Batch>> ring;
  Channel<Work> idle;
  Channel<Work> filled;
  Channel<Work> started;
  while (ring.size() < std::min(kBatchesPerCorrector * correctors.size(), divideUp(total, batchFrames))) {
    ring.push_back(correctors[ring.size() % correctors.size()]->makeBatch(batchFrames));
    idle.put({ring.back().get()});
  }

  // A stage that ends, for whatever reason, closes the channel it feeds; so the stop travels round the ring.
  const auto began = std::chrono::steady_clock::now();
  auto reading = std::async(std::launch::async, [&] {
    const CloseOnExit closer(filled);
    FrameReader reader(plan);
    for (size_t next = 0; next < total; next += batchFrames) {
      const auto slot = idle.take();
      if (!slot) return;
      control.throwIfCancelled();
      const Work work{slot->batch, next, std::min(batchFrames, total - next)};
      reader.readNext(work.frames, work.batch->raw(), correction.stride * sizeOf(plan.layout.type));
      filled.put(work);
    }
  });
  std::future<void> starting;
  {
    const CloseOnExit closer(idle);
    starting = std::async(std::launch::async, [&] {
      const CloseOnExit startedCloser(started);
      while (const auto work = filled.take()) {
        work->batch->start(work->frames);
        started.put(*work);
      }
    });
    while (const auto work = started.take()) {
      work->batch->wait();
      control.throwIfCancelled();
      deliver(*work, correction, sink, result);
      control.reportProgress(work->firstFrame + work->frames);
      idle.put(*work);
    }
  }
  reading.get();
  starting.get();
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  return result;
}

}  // namespace fiducial
