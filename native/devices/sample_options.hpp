#pragma once

#include <string>

#include "devices/device.hpp"
#include "support/sample_type.hpp"

namespace fiducial::opencl {

// The build options that kernels/pixel.h asks for, and raw_t and raw4_t. Throws if the device cannot take the type.
std::string sampleOptions(const DeviceInfo& device, SampleType type);

}  // namespace fiducial::opencl
