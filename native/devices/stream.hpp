#pragma once

#include <functional>
#include <memory>

#include "io/frame_reader.hpp"
#include "support/job_control.hpp"

namespace fiducial {

// One slot of the pipeline's ring: room for some frames and their results. Each step runs on a thread of its own.
class Batch {
 public:
  virtual ~Batch() = default;
  virtual void read(FrameReader& reader, size_t frames) = 0;
  // May return before the work is done. `firstFrame` is counted from the start of the plan.
  virtual void start(size_t firstFrame, size_t frames) = 0;
  virtual void wait() = 0;
};

struct Stream {
  size_t backEnds = 1;
  size_t batchFrames = 1;
  // For each back end: one being read, one on the device and one being delivered. Whichever is free is read at once, so
  // that the cores that finish their share of one batch early go on with the next.
  size_t batchesEach = 3;
  std::function<std::unique_ptr<Batch>(size_t backEnd)> makeBatch;
  // Takes the finished batches in the order of their frames, which are counted from the start of the plan.
  std::function<void(Batch& batch, size_t firstFrame, size_t frames)> deliver;
};

// Reads, computes and delivers a series through a fixed ring of batches, all three at the same time.
// Several back ends take the batches in turn.
void streamBatches(const FramePlan& plan, const Stream& stream, const JobControl& control);

}  // namespace fiducial
