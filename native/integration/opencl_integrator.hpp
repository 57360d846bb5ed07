#pragma once

#include "devices/device.hpp"
#include "integration/integrator.hpp"

namespace fiducial::integration {

std::unique_ptr<Integrator> makeOpenclIntegrator(opencl::Device& device, const Task& task);

// For the benchmark: medians for the largest batch that fits, in seconds.
struct DeviceTiming {
  size_t frames;
  double uploadSeconds;  // With the decoding.
  double integrateSeconds;
};

DeviceTiming timeOnDevice(opencl::Device& device, const Task& task, const FramePlan& plan);

}  // namespace fiducial::integration
