#include "statistics/worker_pool.hpp"

#include <future>
#include <string_view>

#include "support/parallel.hpp"

namespace fiducial::statistics {
namespace {

// The size of a batch does not grow with a long series, and so neither does memory.
size_t framesPerBatch(const FramePlan& plan, const Correction& correction,
                      const std::vector<std::optional<size_t>>& devices, bool isPacked) {
  constexpr size_t kLeastBytes = size_t{72} << 20;
  // Enough frames that the totals cost little beside them.
  size_t bytes = std::clamp(16 * plan.layout.bytes(), kLeastBytes, size_t{600} << 20);
  const bool isCpuAlone = devices.size() == 1 && !devices[0];
  // The CPU keeps packed frames as they are. Others reach a device through pinned memory, which is slow to get.
  if (isCpuAlone && isPacked) bytes *= 4;
  if (!isCpuAlone && !isPacked) bytes = kLeastBytes;
  size_t fitting = bytes / plan.layout.bytes();
  for (const auto& device : devices) {
    if (device) fitting = std::min(fitting, mostBatchBytesOn(*device) / correction.bytesPerFrame());
  }
  const size_t most = std::clamp<size_t>(fitting, 1, kMostFramesPerBatch);
  return std::min(most, devices.size() > 1 ? divideUp(plan.frames(), 4 * devices.size()) : plan.frames());
}

// The reader is left with its first file open.
bool startsPacked(FrameReader& reader) {
  bool isPacked = false;
  const std::vector<OpenFrame> first = reader.openNext(1);
  forEachFrame(first, [&](size_t) { isPacked = first[0].source->packedBytes(first[0].index) > 0; });
  return isPacked;
}

// A worker spends most of its time waiting, and so has threads of its own and not the pool's.
void together(size_t count, const std::function<void(size_t)>& task) {
  std::vector<std::future<void>> others;
  for (size_t i = 1; i < count; ++i) others.push_back(std::async(std::launch::async, task, i));
  task(0);
  for (auto& other : others) other.get();
}

}  // namespace

WorkerPool::WorkerPool(const FramePlan& plan, const Correction& correction, bool isCorrected,
                       const std::vector<std::optional<size_t>>& devices, const JobControl& control)
    : reader_(plan),
      frames_(plan.frames()),
      work_{correction, isCorrected, framesPerBatch(plan, correction, devices, startsPacked(reader_))},
      control_(control),
      members_(devices.size()) {
  for (size_t i = 0; i < devices.size(); ++i) members_[i].openclIndex = devices[i];
}

void WorkerPool::run(const Pass& pass, const std::function<void(double)>& onProgress) {
  onProgress_ = onProgress;
  framesDone_ = 0;
  totalsAreZero_ = true;
  for (size_t batch = 0; batch < frames_; batch += work_.batchFrames) waiting_.push_back(batch);
  while (!waiting_.empty()) {
    if (std::ranges::none_of(members_, [](const Member& member) { return member.share.failure.empty(); })) {
      throw deviceFailure(members_[0].share.failure);
    }
    runRound(pass);
  }
}

void WorkerPool::runRound(const Pass& pass) {
  std::vector<Member*> busy;
  // Each starts with a batch of its own, or a device that must first compile would find none left.
  for (Member& member : members_) {
    if (!member.share.failure.empty() || waiting_.empty()) continue;
    member.batches = {waiting_.front()};
    member.started = 0;
    waiting_.pop_front();
    busy.push_back(&member);
    totalsAreZero_ &= member.openclIndex.has_value();
  }
  together(busy.size(), [&](size_t i) { work(*busy[i], pass); });

  for (Member* member : busy) {
    if (!fatal_ && member->share.failure.empty()) guard(*member, [&] { member->worker->collect(totalsAreZero_); });
    if (fatal_) std::rethrow_exception(fatal_);
    if (member->share.failure.empty()) {
      totalsAreZero_ = false;
      for (const size_t batch : member->batches) member->share.frames += framesOf(batch);
    } else {
      waiting_.insert(waiting_.end(), member->batches.begin(), member->batches.end());
      member->worker.reset();
    }
  }
}

void WorkerPool::work(Member& member, const Pass& pass) {
  guard(member, [&] {
    if (!member.worker) {
      member.worker = member.openclIndex ? makeOpenclWorker(*member.openclIndex, work_) : makeCpuWorker(work_);
      member.readers = std::vector(member.worker->lanes(), reader_);
    }
    member.worker->begin(pass);
    together(member.worker->lanes(), [&](size_t lane) { guard(member, [&] { runLane(member, lane); }); });
  });
}

void WorkerPool::runLane(Member& member, size_t lane) {
  while (const auto batch = nextBatch(member)) {
    control_.throwIfCancelled();
    member.readers[lane].seek(*batch);
    member.worker->add(lane, member.readers[lane], *batch, framesOf(*batch));
    const std::lock_guard lock(mutex_);
    framesDone_ = std::min(frames_, framesDone_ + framesOf(*batch));
    onProgress_(static_cast<double>(framesDone_) / static_cast<double>(frames_));
  }
}

std::optional<size_t> WorkerPool::nextBatch(Member& member) {
  const std::lock_guard lock(mutex_);
  if (fatal_ || !member.share.failure.empty()) return std::nullopt;
  if (member.started == member.batches.size()) {
    if (waiting_.empty()) return std::nullopt;
    member.batches.push_back(waiting_.front());
    waiting_.pop_front();
  }
  return member.batches[member.started++];
}

// Only a device's own failure is survived. A file that cannot be read would fail on any other too.
void WorkerPool::guard(Member& member, const std::function<void()>& action) {
  try {
    action();
  } catch (const std::exception& failure) {
    const auto* error = dynamic_cast<const Error*>(&failure);
    const std::lock_guard lock(mutex_);
    if (member.openclIndex && error && std::string_view(error->code()) == "device-unusable") {
      if (member.share.failure.empty()) member.share.failure = failure.what();
    } else if (!fatal_) {
      fatal_ = std::current_exception();
    }
  }
}

std::vector<Share> WorkerPool::shares() const {
  std::vector<Share> all(members_.size());
  std::ranges::transform(members_, all.begin(), &Member::share);
  return all;
}

}  // namespace fiducial::statistics
