#pragma once

#include "correct/opencl_corrector.hpp"
#include "io/frame_plan.hpp"

namespace fiducial::opencl {

// Each job's median time. A round queues one job back to back, so that the wait at its end counts for little,
// and the jobs take turns, so that a change in the device's state touches them alike.
std::vector<double> medianSeconds(cl_command_queue queue, size_t repetitions,
                                  const std::vector<std::function<void()>>& jobs);

// Medians, in seconds for one repetition. The byte counts add what is read and what is written.
struct KernelTiming {
  size_t frames = 0;  // The pipeline's batch in a long series.
  size_t kernelBytes = 0;
  double kernelSeconds = 0;
  size_t copyBytes = 0;
  double copySeconds = 0;
  size_t uploadBytes = 0;
  double uploadSeconds = 0;
};

// For the benchmark: the fused kernel with its statistics on the plan's first batch, beside the device's limits.
KernelTiming timeKernel(Device& device, const Correction& correction, const FramePlan& plan);

}  // namespace fiducial::opencl
