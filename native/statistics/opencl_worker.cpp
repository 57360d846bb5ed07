#include <bit>
#include <cstring>

#include "correct/device_correction.hpp"
#include "devices/sample_options.hpp"
#include "statistics/formulas.hpp"
#include "statistics/worker.hpp"
#include "statistics_source.hpp"
#include "support/parallel.hpp"

namespace fiducial::statistics {
namespace {

using namespace opencl;

// One batch is read while one is uploaded, one decoded and one added.
constexpr size_t kMostLanes = 4;

cl_program programFor(Device& device, const Work& work) {
  const SampleType type = work.sampleType();
  const bool isWide = sizeOf(type) == 8;
  const std::string key = isWide ? "ulong" : "uint";
  const std::string sample = isWide                        ? "double"
                             : type == SampleType::Float32 ? "float"
                             : type == SampleType::Uint32  ? "uint"
                                                           : "int";
  return device.program(kStatisticsSource, "-cl-std=CL1.2 -w" + sampleOptions(device.info(), type) +
                                               " -Dorder_t=" + key + " -DbitsOf=as_" + key + " -DfromBits=as_" +
                                               sample + " -DIS_DOUBLE=" + std::to_string(isWide) +
                                               " -DIS_CORRECTED=" + std::to_string(work.isCorrected));
}

// A batch's way from the files to samples on the device.
class Lane {
 public:
  Lane(Device& device, const Work& work, const std::optional<DeviceMaps>& maps) {
    if (maps) {
      corrected_.emplace(*maps, work.batchFrames);
    } else {
      queue_ = device.makeQueue();
      raw_.emplace(device, queue_.get(), work.correction.layout, work.correction.stride, work.batchFrames);
    }
  }

  void load(FrameReader& reader, size_t firstFrame, size_t frames) {
    if (corrected_) {
      corrected_->read(reader, frames);
      corrected_->upload();
      corrected_->compute(firstFrame, frames);
      corrected_->wait();
    } else {
      raw_->read(reader, frames);
      raw_->upload();
      finish(queue_.get());
      raw_->verify();
    }
  }

  cl_mem samples() const { return corrected_ ? corrected_->plane(Value) : raw_->buffer(); }
  cl_mem flags(cl_mem fixedFlags) const { return corrected_ ? corrected_->plane(Flags) : fixedFlags; }

 private:
  Owned<cl_command_queue> queue_;
  std::optional<DeviceFrames> raw_;
  std::optional<DeviceCorrection> corrected_;
};

// The totals stay on the device for a whole pass.
class OpenclWorker final : public Worker {
 public:
  OpenclWorker(Device& device, const Work& work)
      : device_(device),
        work_(work),
        groupSize_(std::min<size_t>(256, std::bit_floor(device.info().largestGroup))),
        program_(programFor(device, work)),
        queue_(device.makeQueue()),
        fixedFlags_(device.makeMap(as_bytes(work.correction.fixedFlags.span()))) {
    if (work.isCorrected) maps_.emplace(device, work.correction);
    // The lanes leave most of the device to the desktop and to other programs.
    const size_t fitting = device.info().memoryBytes / 4 / (work.batchFrames * work.correction.bytesPerFrame());
    lanes_.resize(std::clamp<size_t>(fitting, 1, device.info().isGpu ? kMostLanes : 2));
  }

  size_t lanes() const override { return lanes_.size(); }

  void begin(const Pass& pass) override {
    pass_ = &pass;
    kernel_.emplace(program_, pass.kernel);
    parameters_ = device_.makeMap(pass.parameters);
    totals_ = device_.makeBuffer(pass.totals.size());
    const cl_ulong words = pass.totals.size() / sizeof(cl_ulong);
    Kernel(program_, "clearWords").launch(queue_.get(), divideUp(words, groupSize_), groupSize_, totals_.get(), words);
    finish(queue_.get());
  }

  void add(size_t index, FrameReader& reader, size_t firstFrame, size_t frames) override {
    if (!lanes_[index]) lanes_[index] = std::make_unique<Lane>(device_, work_, maps_);
    Lane& lane = *lanes_[index];
    lane.load(reader, firstFrame, frames);
    const Correction& correction = work_.correction;
    const size_t pixels = correction.layout.pixels();
    const std::lock_guard lock(totalsMutex_);
    withWideType(work_.sampleType(), [&](auto wide) {
      const auto rules = Formulas<decltype(wide)>::rulesFrom(work_.isCorrected ? Validity{} : correction.validity);
      kernel_->launch(queue_.get(), divideUp(pixels, groupSize_), groupSize_, lane.samples(),
                      lane.flags(fixedFlags_.get()), parameters_.get(), totals_.get(), rules,
                      static_cast<cl_uint>(pixels), static_cast<cl_uint>(correction.stride),
                      static_cast<cl_uint>(frames));
    });
    finish(queue_.get());
  }

  void collect(bool totalsAreZero) override {
    const Buffer<std::byte> own(totalsAreZero ? 0 : pass_->totals.size());
    const std::span<std::byte> into = totalsAreZero ? pass_->totals : own.span();
    // The driver would fault the pages in on one core.
    parallelRanges(into.size(), size_t{2} << 20,
                   [&](size_t begin, size_t end) { std::memset(&into[begin], 0, end - begin); });
    try {
      enqueueDownload(queue_.get(), totals_.get(), into.data(), into.size());
      finish(queue_.get());
    } catch (const Error&) {
      std::ranges::fill(into, std::byte{0});
      throw;
    }
    if (!totalsAreZero) pass_->merge(into);
    totals_.reset();
    parameters_.reset();
  }

 private:
  Device& device_;
  Work work_;
  size_t groupSize_;
  cl_program program_;
  Owned<cl_command_queue> queue_;
  Owned<cl_mem> fixedFlags_;
  std::optional<DeviceMaps> maps_;
  std::vector<std::unique_ptr<Lane>> lanes_;

  const Pass* pass_ = nullptr;
  std::optional<Kernel> kernel_;
  Owned<cl_mem> parameters_;
  Owned<cl_mem> totals_;
  std::mutex totalsMutex_;
};

}  // namespace

std::unique_ptr<Worker> makeOpenclWorker(size_t deviceIndex, const Work& work) {
  return std::make_unique<OpenclWorker>(Device::at(deviceIndex), work);
}

}  // namespace fiducial::statistics
