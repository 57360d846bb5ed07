#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "statistics/worker.hpp"
#include "support/job_control.hpp"

namespace fiducial::statistics {

struct Share {
  size_t frames = 0;    // In all passes.
  std::string failure;  // Why the device stopped, if it did.
};

// The devices of a job. Each takes the next batch when it is free, and keeps totals of its own, which the host adds
// up. A device that fails loses its totals, so the others do all of its batches again.
class WorkerPool {
 public:
  // `devices` are OpenCL indices; an empty one is the CPU.
  WorkerPool(const FramePlan& plan, const Correction& correction, bool isCorrected,
             const std::vector<std::optional<size_t>>& devices, const JobControl& control);

  // `onProgress` gets the share of the frames that is done, from any thread.
  void run(const Pass& pass, const std::function<void(double)>& onProgress);

  std::vector<Share> shares() const;

 private:
  struct Member {
    std::optional<size_t> openclIndex;
    std::unique_ptr<Worker> worker;
    std::vector<FrameReader> readers;
    std::vector<size_t> batches;  // Taken in this round, each by its first frame.
    size_t started = 0;
    Share share;
  };

  void runRound(const Pass& pass);
  void work(Member& member, const Pass& pass);
  void runLane(Member& member, size_t lane);
  std::optional<size_t> nextBatch(Member& member);
  void guard(Member& member, const std::function<void()>& action);
  size_t framesOf(size_t batch) const { return std::min(work_.batchFrames, frames_ - batch); }

  FrameReader reader_;  // Each lane has a copy.
  size_t frames_;
  Work work_;
  const JobControl& control_;
  std::vector<Member> members_;

  std::mutex mutex_;
  std::deque<size_t> waiting_;
  size_t framesDone_ = 0;
  bool totalsAreZero_ = true;
  std::function<void(double)> onProgress_;
  std::exception_ptr fatal_;
};

}  // namespace fiducial::statistics
