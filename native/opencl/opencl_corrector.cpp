#include "opencl/opencl_corrector.hpp"

#include <bit>
#include <sstream>

#include "correct_source.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"

namespace fiducial::opencl {
namespace {

constexpr size_t kGroupSize = 128;
constexpr size_t kGroupFrames = 2;
constexpr size_t kTileQuads = 1024;
constexpr size_t kSmallBatchBytes = size_t{80} << 20;
constexpr size_t kLargeBatchBytes = size_t{512} << 20;

// The definitions that pixel.h and correct.cl ask for.
std::string typeOptions(SampleType type) {
  return withFrameType(type, [](auto sample) {
    using Raw = decltype(sample);
    using F = Formulas<Raw>;
    const std::string integer = sizeof(Raw) == 1 ? "char" : sizeof(Raw) == 2 ? "short" : "int";
    const std::string raw = F::IS_FLOAT ? "float" : std::is_signed_v<Raw> ? integer : "u" + integer;
    const std::string options = " -Draw4_t=" + raw + "4 -DIS_FLOAT=" + std::to_string(F::IS_FLOAT) +
                                " -DIS_WIDE_INT=" + std::to_string(F::IS_WIDE_INT);
    if (F::IS_FLOAT) {
      return options + " -Dsample_t=float -Dinteger_t=int -Dsum_t=double -DSAMPLE_MIN=-FLT_MAX -DSAMPLE_MAX=FLT_MAX";
    }
    if (std::is_signed_v<typename F::sample_t>) {
      return options + " -Dsample_t=int -Dinteger_t=int -Dsum_t=long -DSAMPLE_MIN=INT_MIN -DSAMPLE_MAX=INT_MAX";
    }
    return options + " -Dsample_t=uint -Dinteger_t=uint -Dsum_t=long -DSAMPLE_MIN=0 -DSAMPLE_MAX=UINT_MAX";
  });
}

cl_program programFor(Device& device, const Correction& correction, size_t groupSize) {
  if (correction.layout.type == SampleType::Float32 && !device.info().hasDoubles) {
    throw deviceFailure(device.info().name + " has no double precision to sum float frames in. Use the CPU for them.");
  }
  std::ostringstream options;
  options << "-cl-std=CL1.2 -w" << typeOptions(correction.layout.type) << " -DGROUP_SIZE=" << groupSize
          << " -DGROUP_FRAMES=" << kGroupFrames << " -DTILE_QUADS=" << kTileQuads
          << " -DERROR_RANGES=" << correction.validity.errorRanges.size()
          << " -DOUTPUT_COUNTS=" << correction.outputs[Counts] << " -DOUTPUT_VALUE=" << correction.outputs[Value]
          << " -DOUTPUT_VARIANCE=" << correction.outputs[Variance] << " -DOUTPUT_FLAGS=" << correction.outputs[Flags];
  return device.program(kCorrectSource, options.str());
}

template <typename T>
Owned<cl_mem> uploadMap(const Device& device, const Buffer<T>& map) {
  return device.makeBuffer(map.bytes(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, map.data());
}

size_t tallyBytesOf(SampleType type) {
  return withFrameType(type, [](auto sample) {
    using Raw = decltype(sample);
    return sizeof(typename Formulas<Raw>::Tally);
  });
}

}  // namespace

DeviceCorrector::DeviceCorrector(Device& openedDevice, const Correction& jobCorrection)
    : device(openedDevice),
      correction(jobCorrection),
      groupSize(std::min(kGroupSize, std::bit_floor(device.info().largestGroup))),
      program(programFor(device, correction, groupSize)),
      fixedFlags(uploadMap(device, correction.fixedFlags)),
      dark(uploadMap(device, correction.dark)),
      scale(uploadMap(device, correction.scale)),
      darkVariance(uploadMap(device, correction.darkVariance)),
      flatVariance(uploadMap(device, correction.flatVariance)) {}

size_t DeviceCorrector::batchBytes(size_t jobBytes) const {
  // Pinning a byte costs some twenty times what moving it does, so only a long job gets large batches.
  const size_t earned = std::clamp(jobBytes / 60, kSmallBatchBytes, kLargeBatchBytes);
  const size_t wanted = device.info().sharesHostMemory ? kSmallBatchBytes : earned;
  // The ring leaves most of the device to the desktop and to other programs.
  return std::min({wanted, device.info().memoryBytes / 12, device.info().largestBufferBytes});
}

std::unique_ptr<Batch> DeviceCorrector::makeBatch(size_t frames) {
  return std::make_unique<DeviceBatch>(*this, frames);
}

DeviceBatch::DeviceBatch(const DeviceCorrector& corrector, size_t frames)
    : corrector_(corrector),
      correction_(corrector.correction),
      tiles_(divideUp(correction_.stride / 4, kTileQuads)),
      tallyBytes_(tallyBytesOf(correction_.layout.type)),
      queue_(corrector.device.makeQueue()),
      correctFrames_(corrector.program, "correctFrames"),
      totalTallies_(corrector.program, "totalTallies"),
      raw_(corrector.device.makeBuffer(frames * correction_.stride * sizeOf(correction_.layout.type))),
      tileTallies_(corrector.device.makeBuffer(frames * tiles_ * tallyBytes_)),
      frameTallies_(corrector.device.makeBuffer(frames * tallyBytes_)),
      hostRaw_(corrector.device, queue(), frames * correction_.stride * sizeOf(correction_.layout.type)),
      hostTallies_(corrector.device, queue(), frames * tallyBytes_) {
  for (size_t plane = 0; plane < kPlaneCount; ++plane) {
    if (!correction_.outputs[plane]) continue;
    const size_t bytes = frames * correction_.stride * kPlanePixelBytes[plane];
    planes_[plane] = corrector.device.makeBuffer(bytes);
    hostPlanes_[plane].emplace(corrector.device, queue(), bytes);
  }
}

void DeviceBatch::upload(size_t frames) {
  const size_t bytes = frames * correction_.stride * sizeOf(correction_.layout.type);
  check(api().clEnqueueWriteBuffer(queue(), raw_.get(), CL_FALSE, 0, bytes, hostRaw_.data(), 0, nullptr, nullptr),
        "receive the frames");
}

void DeviceBatch::compute(size_t frames) {
  const DeviceCorrector& maps = corrector_;
  withFrameType(correction_.layout.type, [&](auto sample) {
    using Raw = decltype(sample);
    correctFrames_.launch(queue(), tiles_ * divideUp(frames, kGroupFrames), corrector_.groupSize, raw_.get(),
                          maps.fixedFlags.get(), maps.dark.get(), maps.scale.get(), maps.darkVariance.get(),
                          maps.flatVariance.get(), planes_[Counts].get(), planes_[Value].get(), planes_[Variance].get(),
                          planes_[Flags].get(), tileTallies_.get(), Formulas<Raw>::rulesFrom(correction_.validity),
                          Formulas<Raw>::noiseFrom(correction_.noise), static_cast<cl_uint>(correction_.stride / 4),
                          static_cast<cl_uint>(frames));
  });
  totalTallies_.launch(queue(), frames, corrector_.groupSize, tileTallies_.get(), frameTallies_.get(),
                       static_cast<cl_uint>(tiles_));
}

void DeviceBatch::download(size_t frames) {
  const auto fetch = [&](const Owned<cl_mem>& from, const PinnedBuffer& to, size_t bytes) {
    check(api().clEnqueueReadBuffer(queue(), from.get(), CL_FALSE, 0, bytes, to.data(), 0, nullptr, nullptr),
          "return its results");
  };
  fetch(frameTallies_, hostTallies_, frames * tallyBytes_);
  for (size_t plane = 0; plane < kPlaneCount; ++plane) {
    if (planes_[plane])
      fetch(planes_[plane], *hostPlanes_[plane], frames * correction_.stride * kPlanePixelBytes[plane]);
  }
}

void DeviceBatch::start(size_t frames) {
  upload(frames);
  compute(frames);
  download(frames);
  check(api().clFlush(queue()), "start its work");
}

void DeviceBatch::wait() { check(api().clFinish(queue()), "finish its work"); }

FrameStatistics DeviceBatch::statistics(size_t frame) const {
  return withFrameType(correction_.layout.type, [&](auto sample) {
    using Raw = decltype(sample);
    const auto* tallies = reinterpret_cast<const typename Formulas<Raw>::Tally*>(hostTallies_.data());
    return FrameStatistics::from(tallies[frame], correction_);
  });
}

}  // namespace fiducial::opencl
