#pragma once

#include "integration/integrator.hpp"
#include "opencl/device.hpp"

namespace fiducial::integration {

std::unique_ptr<Integrator> makeOpenclIntegrator(opencl::Device& device, const Task& task);

}  // namespace fiducial::integration
