#include "correct/device_correction.hpp"

#include <sstream>

#include "correct_source.hpp"
#include "devices/sample_options.hpp"
#include "support/parallel.hpp"

namespace fiducial::opencl {
namespace {

constexpr size_t kGroupSize = 128;
constexpr size_t kGroupFrames = 2;
constexpr size_t kTileQuads = 1024;

SizedProgram programFor(Device& device, const Correction& correction) {
  std::ostringstream options;
  options << "-cl-std=CL1.2 -w" << sampleOptions(device.info(), correction.layout.type)
          << " -DGROUP_FRAMES=" << kGroupFrames << " -DTILE_QUADS=" << kTileQuads
          << " -DERROR_RANGES=" << correction.validity.errorRanges.size()
          << " -DJUNGFRAU=" << correction.convertsJungfrau() << " -DLINEARITY=" << correction.linearises()
          << " -DFRAME_SCALES=" << correction.scalesPixels() << " -DOUTPUT_COUNTS=" << correction.outputs[Counts]
          << " -DOUTPUT_VALUE=" << correction.outputs[Value] << " -DOUTPUT_VARIANCE=" << correction.outputs[Variance]
          << " -DSTORED_VARIANCE=" << (correction.storedVariance != nullptr)
          << " -DBACKGROUND=" << correction.subtractsBackground()
          << " -DEARLIER_SCALE=" << (correction.earlierScale.size() > 0)
          << " -DOUTPUT_FLAGS=" << correction.outputs[Flags];
  return device.sizedProgram(kCorrectSource, options.str(), kGroupSize, {"correctFrames", "totalTallies"});
}

size_t tallyBytesOf(SampleType type) {
  return withSampleType(type, [](auto sample) {
    using Raw = decltype(sample);
    return sizeof(typename Formulas<Raw>::Tally);
  });
}

}  // namespace

DeviceMaps::DeviceMaps(Device& openedDevice, const Correction& jobCorrection)
    : device(openedDevice),
      correction(jobCorrection),
      sized(programFor(device, correction)),
      fixedFlags(device.makeMap(as_bytes(correction.fixedFlags.span()))),
      dark(device.makeMap(as_bytes(correction.dark), correction.stride * sizeof(float))),
      scale(device.makeMap(as_bytes(correction.scale.span()))),
      darkVariance(device.makeMap(as_bytes(correction.darkVariance), correction.stride * sizeof(float))),
      divisorVariance(device.makeMap(as_bytes(correction.divisorVariance.span()))),
      earlierScale(device.makeMap(as_bytes(correction.earlierScale.span()))),
      pedestals(device.makeMap(as_bytes(correction.pedestals.span()))),
      inverseGains(device.makeMap(as_bytes(correction.inverseGains.span()))),
      background(device.makeMap(as_bytes(correction.background.values), correction.stride * sizeof(float))),
      backgroundVariance(device.makeMap(as_bytes(correction.background.variance), correction.stride * sizeof(float))),
      subtractions(device.makeMap(as_bytes(correction.subtractions))),
      frameScales(correction.scalesPixels() ? device.makeMap(as_bytes(correction.frameScales)) : nullptr) {}

DeviceCorrection::DeviceCorrection(const DeviceMaps& maps, size_t frames)
    : maps_(maps),
      correction_(maps.correction),
      tiles_(divideUp(correction_.stride / 4, kTileQuads)),
      tallyBytes_(tallyBytesOf(correction_.layout.type)),
      queue_(maps.device.makeQueue()),
      input_(maps.device, queue(), correction_.layout, correction_.stride, frames),
      correctFrames_(maps.device, maps.sized.program, "correctFrames"),
      totalTallies_(maps.device, maps.sized.program, "totalTallies"),
      tileTallies_(maps.device.makeBuffer(frames * tiles_ * tallyBytes_)),
      frameTallies_(maps.device.makeBuffer(frames * tallyBytes_)),
      hostTallies_(maps.device, queue(), frames * tallyBytes_) {
  for (size_t plane = 0; plane < kPlaneCount; ++plane) {
    if (correction_.outputs[plane])
      planes_[plane] = maps.device.makeBuffer(frames * correction_.stride * kPlanePixelBytes[plane]);
  }
  if (correction_.storedVariance)
    storedVariance_.emplace(maps.device, queue(), frames * correction_.stride * sizeof(float));
}

void DeviceCorrection::read(FrameReader& reader, size_t frames) {
  storedBytes_ = frames * correction_.stride * sizeof(float);
  if (storedVariance_) correction_.readStoredVariance(reader, frames, storedVariance_->data());
  input_.read(reader, frames);
}

void DeviceCorrection::upload() {
  input_.upload();
  if (storedVariance_) enqueueUpload(queue(), plane(Variance), storedVariance_->data(), storedBytes_);
}

void DeviceCorrection::compute(size_t firstFrame, size_t frames) {
  withSampleType(correction_.layout.type, [&](auto sample) {
    using F = Formulas<decltype(sample)>;
    correctFrames_.launch(
        queue(), tiles_ * divideUp(frames, kGroupFrames), maps_.sized.groupSize, raw(), maps_.fixedFlags.get(),
        maps_.dark.get(), maps_.scale.get(), maps_.darkVariance.get(), maps_.divisorVariance.get(),
        maps_.earlierScale.get(), maps_.pedestals.get(), maps_.inverseGains.get(), maps_.background.get(),
        maps_.backgroundVariance.get(), maps_.subtractions.get(), maps_.frameScales.get(), plane(Counts), plane(Value),
        plane(Variance), plane(Flags), tileTallies_.get(), F::rulesFrom(correction_.validity),
        F::noiseFrom(correction_.noise, correction_.isUndivided), F::linearityFrom(correction_.linearity),
        static_cast<cl_uint>(correction_.stride / 4), static_cast<cl_uint>(firstFrame), static_cast<cl_uint>(frames));
  });
}

void DeviceCorrection::fetchStatistics(size_t frames) {
  totalTallies_.launch(queue(), frames, maps_.sized.groupSize, tileTallies_.get(), frameTallies_.get(),
                       static_cast<cl_uint>(tiles_));
  enqueueDownload(queue(), frameTallies_.get(), hostTallies_.data(), frames * tallyBytes_);
}

void DeviceCorrection::wait() {
  finish(queue());
  input_.verify();
}

FrameStatistics DeviceCorrection::statistics(size_t frame) const {
  return withSampleType(correction_.layout.type, [&](auto sample) {
    using Raw = decltype(sample);
    const auto* tallies = reinterpret_cast<const typename Formulas<Raw>::Tally*>(hostTallies_.data());
    return FrameStatistics::from(tallies[frame], correction_.layout, correction_.stride - correction_.layout.pixels());
  });
}

}  // namespace fiducial::opencl
