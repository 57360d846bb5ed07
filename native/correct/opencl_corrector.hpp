#pragma once

#include "correct/corrector.hpp"
#include "devices/device.hpp"

namespace fiducial::opencl {

size_t batchBytesOn(const DeviceInfo& info, size_t jobBytes);
std::unique_ptr<Corrector> makeCorrector(Device& device, const Correction& correction);

}  // namespace fiducial::opencl
