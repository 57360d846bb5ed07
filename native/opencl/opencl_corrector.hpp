#pragma once

#include "opencl/device.hpp"
#include "pipeline/corrector.hpp"

namespace fiducial::opencl {

std::unique_ptr<Corrector> makeCorrector(Device& device, const Correction& correction);

}  // namespace fiducial::opencl
