#include "devices/api.hpp"

#include <dlfcn.h>

#include <optional>
#include <string>

#include "support/error.hpp"

namespace fiducial::opencl {
namespace {

std::optional<Api> load() {
  void* library = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL);
  if (!library) return std::nullopt;
  Api functions;
#define FIDUCIAL_LOAD(name)                                                    \
  functions.name = reinterpret_cast<decltype(&::name)>(dlsym(library, #name)); \
  if (!functions.name) return std::nullopt;
  FIDUCIAL_OPENCL_FUNCTIONS(FIDUCIAL_LOAD)
#undef FIDUCIAL_LOAD
  return functions;
}

const std::optional<Api>& loaded() {
  static const std::optional<Api> functions = load();
  return functions;
}

}  // namespace

bool isInstalled() { return loaded().has_value(); }

const Api& api() {
  if (!isInstalled()) throw deviceFailure("OpenCL is not installed.");
  return *loaded();
}

void check(cl_int status, const char* action) {
  if (status == CL_SUCCESS) return;
  const bool isMemory = status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES ||
                        status == CL_OUT_OF_HOST_MEMORY || status == CL_INVALID_BUFFER_SIZE;
  throw deviceFailure(std::string("The OpenCL device could not ") + action + " (error " + std::to_string(status) +
                      (isMemory ? ", too little memory" : "") + "). The CPU can do this job.");
}

}  // namespace fiducial::opencl
