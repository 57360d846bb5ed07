#pragma once

#include "devices/device.hpp"
#include "integration/integrator.hpp"

namespace fiducial::integration {

std::unique_ptr<Integrator> makeOpenclIntegrator(opencl::Device& device, const Task& task);

}  // namespace fiducial::integration
