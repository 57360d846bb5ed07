#include "devices/stream.hpp"

#include <future>

#include "support/channel.hpp"
#include "support/parallel.hpp"

namespace fiducial {
namespace {

struct Work {
  Batch* batch = nullptr;
  size_t firstFrame = 0;
  size_t frames = 0;
  std::shared_future<void> read = {};
};

class CloseOnExit {
 public:
  explicit CloseOnExit(Channel<Work>& channel) : channel_(channel) {}
  ~CloseOnExit() { channel_.close(); }

 private:
  Channel<Work>& channel_;
};

}  // namespace

void streamBatches(const FramePlan& plan, const Stream& stream, const JobControl& control) {
  const size_t total = plan.frames();
  const size_t batchFrames = stream.batchFrames;
  if (total == 0) return;
  std::vector<std::unique_ptr<Batch>> ring;
  Channel<Work> idle;
  Channel<Work> filled;
  Channel<Work> started;
  while (ring.size() < std::min(stream.batchesEach * stream.backEnds, divideUp(total, batchFrames))) {
    ring.push_back(stream.makeBatch(ring.size() % stream.backEnds));
    idle.put({ring.back().get()});
  }

  // A stage that ends, for whatever reason, closes the channel it feeds; so the stop travels round the ring.
  auto reading = std::async(std::launch::async, [&] {
    const CloseOnExit closer(filled);
    FrameReader reader(plan);
    for (size_t next = 0; next < total; next += batchFrames) {
      const auto slot = idle.take();
      if (!slot) return;
      control.throwIfCancelled();
      Work work{slot->batch, next, std::min(batchFrames, total - next)};
      work.read = std::async(std::launch::async, [work, part = reader.split(work.frames)]() mutable {
        work.batch->read(part, work.frames);
      });
      filled.put(work);
    }
  });
  std::future<void> starting;
  {
    const CloseOnExit closer(idle);
    starting = std::async(std::launch::async, [&] {
      const CloseOnExit startedCloser(started);
      while (const auto work = filled.take()) {
        work->read.get();
        work->batch->start(work->firstFrame, work->frames);
        started.put(*work);
      }
    });
    while (const auto work = started.take()) {
      work->batch->wait();
      control.throwIfCancelled();
      stream.deliver(*work->batch, work->firstFrame, work->frames);
      control.reportProgress(work->firstFrame + work->frames);
      idle.put(*work);
    }
  }
  reading.get();
  starting.get();
}

}  // namespace fiducial
