#pragma once

#include <memory>

#include "correct/correction.hpp"
#include "io/frame_reader.hpp"
#include "statistics/pass.hpp"

namespace fiducial::statistics {

// What a worker is set up for. With `isCorrected`, the correction gives the planes Value and Flags.
struct Work {
  const Correction& correction;
  bool isCorrected;
  size_t batchFrames;

  SampleType sampleType() const { return isCorrected ? SampleType::Float32 : correction.layout.type; }
};

// One device's part in the passes of a job.
class Worker {
 public:
  virtual ~Worker() = default;
  // How many batches it can have under way, each on a thread of its own.
  virtual size_t lanes() const = 0;
  // The pass must last until collect().
  virtual void begin(const Pass& pass) = 0;
  // The reader stands at `firstFrame`.
  virtual void add(size_t lane, FrameReader& reader, size_t firstFrame, size_t frames) = 0;
  // Adds what it has gathered to the pass's totals: all of it or, if it throws, nothing.
  virtual void collect(bool totalsAreZero) = 0;
};

std::unique_ptr<Worker> makeCpuWorker(const Work& work);
// Of a batch's frames with their planes.
size_t mostBatchBytesOn(size_t deviceIndex);
std::unique_ptr<Worker> makeOpenclWorker(size_t deviceIndex, const Work& work);

}  // namespace fiducial::statistics
