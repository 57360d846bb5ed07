#include "devices/device_components.hpp"

#include <algorithm>

#include "components_source.hpp"

namespace fiducial::opencl {

bool DeviceComponents::read(std::span<const OpenFrame> frames) {
  frames_ = 0;
  if (frames.empty() || !frames[0].stretch->component) return false;
  if (!kernel_) component_ = *frames[0].stretch->component;
  const size_t frameBytes = layout_.pixels() * component_.samples;
  const bool areAlike =
      std::ranges::all_of(frames, [&](const auto& frame) { return frame.stretch->component == component_; });
  if (!areAlike || capacity_ * frameBytes > device_.info().largestBufferBytes) return false;
  if (!kernel_) {
    const char* levels = layout_.type == SampleType::Float32 ? "2" : layout_.type == SampleType::Int16 ? "1" : "0";
    host_.emplace(device_, queue_, capacity_ * frameBytes);
    onDevice_ = device_.makeBuffer(capacity_ * frameBytes);
    kernel_.emplace(device_, device_.program(kComponentsSource, std::string("-cl-std=CL1.2 -w -DLEVELS=") + levels),
                    "splitComponent");
  }
  forEachFrame(frames, [&](size_t i) {
    frames[i].source->interleaved()->read(frames[i].index, {host_->data() + i * frameBytes, frameBytes});
  });
  frames_ = frames.size();
  return true;
}

bool DeviceComponents::upload(cl_mem raw) {
  if (frames_ == 0) return false;
  const cl_ulong total = frames_ * layout_.pixels();
  enqueueUpload(queue_, onDevice_.get(), host_->data(), total * component_.samples);
  kernel_->launchItems(queue_, total, onDevice_.get(), raw, static_cast<cl_uint>(component_.samples),
                       static_cast<cl_uint>(component_.index), cl_ulong{layout_.pixels()}, cl_ulong{stride_}, total);
  return true;
}

}  // namespace fiducial::opencl
