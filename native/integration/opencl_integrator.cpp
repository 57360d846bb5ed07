#include "integration/opencl_integrator.hpp"

#include <bit>

#include "correct/kernel_timing.hpp"
#include "integration/clipping.hpp"
#include "integration/device_matrix.hpp"
#include "support/parallel.hpp"

namespace fiducial::integration {
namespace {

using namespace opencl;

constexpr size_t kMostFramesPerBatch = 32;
// Reading, uploading, computing and delivering take about equally long, and none may wait for another. Small batches
// need two to spare. Large ones do not repay pinning those.
constexpr size_t kFewestBatches = 4;
constexpr size_t kMostBatches = 6;
constexpr size_t kFramesUnderWay = 64;

cl_uint count(size_t value) { return static_cast<cl_uint>(value); }

class DeviceBatch final : public IntegratingBatch {
 public:
  DeviceBatch(const DeviceMatrix& shared, size_t frames)
      : shared_(shared),
        task_(shared.task),
        input_(shared.device, task_.correction, shared.maps, frames),
        sumSlots_(shared.device, shared.programs[PASS_ALL].program, "sumSlots"),
        windows_(shared.device.makeBuffer(task_.clip ? frames * task_.matrix.bins() * sizeof(BinWindow) : 0)),
        slotSums_(shared.device.makeBuffer(shared.slotFrames(frames) * task_.matrix.segments() * sizeof(BinSums))),
        binSums_(shared.device.makeBuffer(bytesOf(shared.slotFrames(frames)))),
        hostSums_(shared.device, input_.queue(), bytesOf(frames)) {
    for (const SizedProgram& sized : shared.programs)
      sumSegments_.emplace_back(shared.device, sized.program, "sumSegments");
    if (!task_.neighbours.empty())
      measureScatter_.emplace(shared.device, shared.programs[PASS_ALL].program, "measureScatter");
  }

  void read(FrameReader& reader, size_t frames) override { input_.read(reader, frames); }

  void start(size_t firstFrame, size_t frames) override {
    upload();
    integrate(firstFrame, frames);
    if (!task_.clip) return;
    wait();
    clipped_.assign(passSums(), passSums() + frames * task_.matrix.bins());
    rounds_.run(clipped_, [&](int pass, std::span<const BinWindow> windows) {
      enqueueUpload(queue(), windows_.get(), windows.data(), windows.size_bytes());
      runPass(pass, frames);
      wait();
      return passSums();
    });
  }

  // A download that waits for a kernel would hold up the next batches' uploads, so it is asked for only now.
  void wait() override {
    finish(queue());
    fetch();
    input_.wait();
  }

  void fetch() {
    if (frames_ > 0) enqueueDownload(queue(), binSums_.get(), hostSums_.data(), bytesOf(std::exchange(frames_, 0)));
  }

  const BinSums* sums() const override { return task_.clip ? clipped_.data() : passSums(); }

  cl_command_queue queue() const { return input_.queue(); }
  void upload() { input_.upload(); }

  // From raw frames on the device to the sums of all their valid pixels there.
  void integrate(size_t firstFrame, size_t frames) {
    input_.correct(firstFrame, frames);
    for (const DeviceMatrix::Piece& piece : shared_.pieces) {
      if (!measureScatter_) break;
      measureScatter_->launchItems(queue(), piece.tiles.size() * frames * TILE_PIXELS, input_.plane(Value),
                                   input_.plane(Variance), piece.neighbours.get(), shared_.rankCounts.get(),
                                   count(piece.tiles.begin), count(task_.matrix.columns),
                                   count(task_.correction.stride), count(frames));
    }
    runPass(PASS_ALL, frames);
  }

 private:
  size_t bytesOf(size_t frames) const { return frames * task_.matrix.bins() * sizeof(BinSums); }
  const BinSums* passSums() const { return reinterpret_cast<const BinSums*>(hostSums_.data()); }

  void sumSegments(size_t pass, const DeviceMatrix::Piece& piece, size_t frames) {
    const Matrix& matrix = task_.matrix;
    const Correction& correction = task_.correction;
    const auto launch = [&](const auto&... pixels) {
      sumSegments_[pass].launch(queue(), piece.tiles.size() * divideUp(frames, shared_.groupFrames()),
                                shared_.programs[pass].groupSize, shared_.divisor.get(), shared_.tileStarts.get(),
                                shared_.segmentStarts.get(), piece.entries.get(), shared_.slots.get(),
                                shared_.segmentBins.get(), windows_.get(), slotSums_.get(), count(piece.tiles.begin),
                                count(matrix.rows), count(matrix.columns), count(correction.stride),
                                count(matrix.bins()), count(frames), task_.cut<LaneFormulas<1>::Cut>(), pixels...);
    };
    if (shared_.maps) return launch(input_.plane(Value), input_.plane(Variance));
    withSampleType(correction.layout.type, [&](auto sample) {
      using F = Formulas<decltype(sample)>;
      launch(input_.raw(), shared_.fixedFlags.get(), shared_.dark.get(), F::rulesFrom(correction.validity),
             F::noiseFrom(correction.noise, correction.isUndivided));
    });
  }

  void runPass(int pass, size_t frames) {
    for (const DeviceMatrix::Piece& piece : shared_.pieces) sumSegments(static_cast<size_t>(pass), piece, frames);
    const size_t slotFrames = shared_.slotFrames(frames);
    sumSlots_.launchItems(queue(), SUMS_PER_BIN * slotFrames * task_.matrix.bins(), slotSums_.get(),
                          shared_.binStarts.get(), binSums_.get(), count(task_.matrix.bins()), count(slotFrames),
                          cl_int{measureScatter_ && pass != PASS_SCATTER});
    frames_ = frames;
    flush(queue());
  }

  const DeviceMatrix& shared_;
  const Task& task_;
  DeviceInput input_;
  std::vector<Kernel> sumSegments_;  // By pass.
  Kernel sumSlots_;
  std::optional<Kernel> measureScatter_;
  Owned<cl_mem> windows_;
  Owned<cl_mem> slotSums_;
  Owned<cl_mem> binSums_;
  size_t frames_ = 0;  // Whose sums are still on the device.
  ClippingRounds rounds_;
  std::vector<BinSums> clipped_;
  PinnedBuffer hostSums_;
};

size_t bytesPerFrame(const DeviceMatrix& shared) {
  const Matrix& matrix = shared.task.matrix;
  const Correction& correction = shared.task.correction;
  const size_t pixelBytes = shared.maps ? correction.bytesPerFrame() : correction.layout.bytes();
  return pixelBytes + (matrix.segments() + 2 * matrix.bins()) * sizeof(BinSums);
}

// The ring leaves most of the device to the desktop and to other programs.
size_t fittingFrames(const DeviceMatrix& shared) {
  const DeviceInfo& info = shared.device.info();
  const size_t room =
      std::min({size_t{info.sharesHostMemory ? 128U : 1024U} << 20, info.memoryBytes / 24, info.largestBufferBytes});
  return std::clamp<size_t>(room / bytesPerFrame(shared), 1, kMostFramesPerBatch);
}

size_t framesPerBatch(const DeviceMatrix& shared) {
  // Eight frames keep the cores reading. More are pinned only where they are small.
  const size_t wanted = std::max<size_t>((size_t{384} << 20) / bytesPerFrame(shared), 8);
  // A short series still goes round the ring, so that reading and computing overlap.
  const size_t ofSeries = std::max({shared.task.frames / 12, shared.groupFrames(), size_t{2}});
  return std::bit_floor(std::min({wanted, ofSeries, fittingFrames(shared)}));
}

class DeviceIntegrator final : public Integrator {
 public:
  DeviceIntegrator(Device& device, const Task& task) : shared_(device, task) {}

  size_t mostFramesPerBatch() const override { return framesPerBatch(shared_); }
  size_t batchesUnderWay() const override {
    if (!shared_.device.info().isGpu) return Integrator::batchesUnderWay();
    return std::clamp(kFramesUnderWay / framesPerBatch(shared_), kFewestBatches, kMostBatches);
  }

  std::unique_ptr<IntegratingBatch> makeBatch(size_t frames) override {
    return std::make_unique<DeviceBatch>(shared_, frames);
  }

 private:
  DeviceMatrix shared_;
};

}  // namespace

std::unique_ptr<Integrator> makeOpenclIntegrator(Device& device, const Task& task) {
  return std::make_unique<DeviceIntegrator>(device, task);
}

DeviceTiming timeOnDevice(Device& device, const Task& task, const FramePlan& plan) {
  const DeviceMatrix shared(device, task);
  const size_t frames = std::min(plan.frames(), std::bit_floor(fittingFrames(shared)));
  DeviceBatch batch(shared, frames);
  FrameReader reader(plan);
  batch.read(reader, frames);
  const std::vector<double> seconds = medianSeconds(batch.queue(), device.info().isGpu ? 10 : 1,
                                                    {[&] { batch.upload(); },
                                                     [&] {
                                                       batch.integrate(0, frames);
                                                       batch.fetch();
                                                     }});
  return {frames, seconds[0], seconds[1]};
}

}  // namespace fiducial::integration
