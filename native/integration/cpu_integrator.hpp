#pragma once

#include "integration/integrator.hpp"

namespace fiducial::integration {

std::unique_ptr<Integrator> makeCpuIntegrator(const Task& task);

}  // namespace fiducial::integration
