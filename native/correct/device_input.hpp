#pragma once

#include "correct/device_correction.hpp"

namespace fiducial::opencl {

// A batch's way from the files to a later stage on the device: as raw frames or, given maps, as corrected planes.
class DeviceInput {
 public:
  DeviceInput(Device& device, const Correction& correction, const std::optional<DeviceMaps>& maps, size_t frames) {
    if (maps) {
      corrected_.emplace(*maps, frames);
    } else {
      queue_ = device.makeQueue();
      raw_.emplace(device, queue_.get(), correction.layout, correction.stride, frames);
    }
  }

  void read(FrameReader& reader, size_t frames) {
    raw_ ? raw_->read(reader, frames) : corrected_->read(reader, frames);
  }
  void upload() { raw_ ? raw_->upload() : corrected_->upload(); }

  void correct(size_t firstFrame, size_t frames) {
    if (corrected_) corrected_->compute(firstFrame, frames);
  }

  // Finishes the queue, and throws if a frame did not decode.
  void wait() {
    if (corrected_) return corrected_->wait();
    finish(queue_.get());
    raw_->verify();
  }

  cl_command_queue queue() const { return raw_ ? queue_.get() : corrected_->queue(); }
  cl_mem raw() const { return raw_ ? raw_->buffer() : corrected_->raw(); }
  cl_mem plane(Plane plane) const { return corrected_.value().plane(plane); }

 private:
  Owned<cl_command_queue> queue_;
  std::optional<DeviceFrames> raw_;
  std::optional<DeviceCorrection> corrected_;
};

}  // namespace fiducial::opencl
