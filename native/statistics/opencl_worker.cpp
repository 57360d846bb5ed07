#include <cstring>
#include <numeric>

#include "correct/device_input.hpp"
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

size_t bytesOf(const std::vector<Slice>& slices) {
  return std::accumulate(slices.begin(), slices.end(), size_t{0},
                         [](size_t sum, Slice each) { return sum + each.bytes; });
}

size_t wordsOf(const std::vector<Slice>& slices) { return divideUp(bytesOf(slices), sizeof(cl_ulong)); }

struct DeviceBand {
  Range pixels;
  Owned<cl_mem> parameters;
  Owned<cl_mem> totals;
};

// The totals stay on the device for a whole pass.
class OpenclWorker final : public Worker {
 public:
  OpenclWorker(Device& device, const Work& work)
      : device_(device),
        work_(work),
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
    kernel_.emplace(device_, program_, pass.kernel);
    bands_.clear();
    const auto largestBytesOf = [&](Range pixels) {
      const Band band = pass.band(pixels.begin, pixels.end);
      return std::max(bytesOf(band.parameters), wordsOf(band.totals) * sizeof(cl_ulong));
    };
    for (const Range pixels : device_.fittingRanges(work_.correction.layout.pixels(), largestBytesOf)) {
      const Band band = pass.band(pixels.begin, pixels.end);
      const cl_ulong words = wordsOf(band.totals);
      bands_.push_back(
          {pixels, device_.makeBuffer(bytesOf(band.parameters)), device_.makeBuffer(words * sizeof words)});
      const DeviceBand& made = bands_.back();
      size_t at = 0;
      for (const auto [offset, bytes] : band.parameters) {
        enqueueUpload(queue_.get(), made.parameters.get(), &pass.parameters[offset], bytes,
                      std::exchange(at, at + bytes));
      }
      finish(queue_.get());
      Kernel(device_, program_, "clearWords").launchItems(queue_.get(), words, made.totals.get(), words);
    }
    finish(queue_.get());
  }

  void add(size_t index, FrameReader& reader, size_t firstFrame, size_t frames) override {
    if (!lanes_[index])
      lanes_[index] = std::make_unique<DeviceInput>(device_, work_.correction, maps_, work_.batchFrames);
    DeviceInput& lane = *lanes_[index];
    lane.read(reader, frames);
    lane.upload();
    lane.correct(firstFrame, frames);
    lane.wait();
    const Correction& correction = work_.correction;
    const std::lock_guard lock(totalsMutex_);
    withWideType(work_.sampleType(), [&](auto wide) {
      const auto rules = Formulas<decltype(wide)>::rulesFrom(work_.isCorrected ? Validity{} : correction.validity);
      for (const auto& [pixels, parameters, totals] : bands_) {
        kernel_->launchItems(queue_.get(), pixels.size(), maps_ ? lane.plane(Value) : lane.raw(),
                             maps_ ? lane.plane(Flags) : fixedFlags_.get(), parameters.get(), totals.get(), rules,
                             static_cast<cl_uint>(pixels.begin), static_cast<cl_uint>(pixels.size()),
                             static_cast<cl_uint>(correction.stride), static_cast<cl_uint>(frames));
      }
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
      for (const DeviceBand& band : bands_) {
        size_t at = 0;
        for (const auto [offset, bytes] : pass_->band(band.pixels.begin, band.pixels.end).totals) {
          enqueueDownload(queue_.get(), band.totals.get(), &into[offset], bytes, std::exchange(at, at + bytes));
        }
      }
      finish(queue_.get());
    } catch (const Error&) {
      // Earlier copies may still be under way.
      api().clFinish(queue_.get());
      std::ranges::fill(into, std::byte{0});
      throw;
    }
    if (!totalsAreZero) pass_->merge(into);
    bands_.clear();
  }

 private:
  Device& device_;
  Work work_;
  cl_program program_;
  Owned<cl_command_queue> queue_;
  Owned<cl_mem> fixedFlags_;
  std::optional<DeviceMaps> maps_;
  std::vector<std::unique_ptr<DeviceInput>> lanes_;

  const Pass* pass_ = nullptr;
  std::optional<Kernel> kernel_;
  std::vector<DeviceBand> bands_;
  std::mutex totalsMutex_;
};

}  // namespace

size_t mostBatchBytesOn(size_t deviceIndex) {
  // A device that is not there fails when its worker is made, and the others carry on.
  if (deviceIndex >= listDevices().size()) return SIZE_MAX;
  const DeviceInfo& info = listDevices()[deviceIndex];
  return std::min(info.largestBufferBytes, info.memoryBytes / 8);
}

std::unique_ptr<Worker> makeOpenclWorker(size_t deviceIndex, const Work& work) {
  return std::make_unique<OpenclWorker>(Device::at(deviceIndex), work);
}

}  // namespace fiducial::statistics
