#pragma once

#include <CL/cl.h>

#include <memory>
#include <type_traits>

namespace fiducial::opencl {

// clang-format off
#define FIDUCIAL_OPENCL_FUNCTIONS(X)                                                                           \
  X(clBuildProgram) X(clCreateBuffer) X(clCreateCommandQueue) X(clCreateContext) X(clCreateKernel)             \
  X(clCreateProgramWithSource) X(clEnqueueCopyBuffer) X(clEnqueueMapBuffer) X(clEnqueueNDRangeKernel)          \
  X(clEnqueueReadBuffer) X(clEnqueueUnmapMemObject) X(clEnqueueWriteBuffer) X(clFinish) X(clFlush)             \
  X(clGetDeviceIDs) X(clGetDeviceInfo) X(clGetKernelWorkGroupInfo) X(clGetPlatformIDs) X(clGetProgramBuildInfo) \
  X(clReleaseCommandQueue) X(clReleaseKernel) X(clReleaseMemObject) X(clReleaseProgram) X(clSetKernelArg)
// clang-format on

// OpenCL is found at run time, so that the module loads on machines without it.
struct Api {
#define FIDUCIAL_DECLARE(name) decltype(&::name) name = nullptr;
  FIDUCIAL_OPENCL_FUNCTIONS(FIDUCIAL_DECLARE)
#undef FIDUCIAL_DECLARE
};

bool isInstalled();
// Throws where OpenCL is not installed.
const Api& api();
// Throws a device failure that says what could not be done.
void check(cl_int status, const char* action);

struct Release {
  void operator()(cl_mem memory) const { api().clReleaseMemObject(memory); }
  void operator()(cl_kernel kernel) const { api().clReleaseKernel(kernel); }
  void operator()(cl_program program) const { api().clReleaseProgram(program); }
  void operator()(cl_command_queue queue) const { api().clReleaseCommandQueue(queue); }
};

template <typename Id>
using Owned = std::unique_ptr<std::remove_pointer_t<Id>, Release>;

// Calls a function of the clCreate family, whose last parameter receives the status.
template <typename Create, typename... Arguments>
auto create(const char* action, Create function, Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  const auto id = function(arguments..., &status);
  check(status, action);
  return id;
}

}  // namespace fiducial::opencl
