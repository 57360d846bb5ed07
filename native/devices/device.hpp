#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "devices/api.hpp"

namespace fiducial::opencl {

struct DeviceInfo {
  cl_device_id id = nullptr;
  std::string name;
  bool isGpu = false;
  bool sharesHostMemory = false;
  bool hasDoubles = false;
  size_t computeUnits = 0;
  size_t memoryBytes = 0;
  size_t largestBufferBytes = 0;
  size_t largestGroup = 0;
  size_t localMemoryBytes = 0;
};

// Every available device of every platform; `opencl:N` is an index into this list.
const std::vector<DeviceInfo>& listDevices();

// A program whose kernels are compiled for one size of work-group.
struct SizedProgram {
  cl_program program;
  size_t groupSize;
};

struct Range {
  size_t begin;
  size_t end;

  size_t size() const { return end - begin; }
};

// A device with its context and its compiled programs. It lives until the process ends.
class Device {
 public:
  static Device& at(size_t index);

  const DeviceInfo& info() const { return info_; }
  // Compiles at most once for each source and set of build options.
  cl_program program(const char* source, const std::string& options);
  // Defines GROUP_SIZE as the largest power of two, up to `wanted`, that the device allows all these kernels.
  SizedProgram sizedProgram(const char* source, const std::string& options, size_t wanted,
                            std::initializer_list<const char*> kernels);
  size_t programsBuilt();

  // Cuts `count` items into ranges whose buffers are each small enough to be allocated.
  std::vector<Range> fittingRanges(size_t count, const std::function<size_t(Range)>& largestBytesOf) const;

  Owned<cl_command_queue> makeQueue() const;
  // Empty for zero bytes, which a kernel sees as a null pointer.
  Owned<cl_mem> makeBuffer(size_t bytes, cl_mem_flags flags = CL_MEM_READ_WRITE, void* contents = nullptr) const;
  // A read-only copy of a map, which is empty if the map is. What lies behind it up to `room` bytes is undefined.
  Owned<cl_mem> makeMap(std::span<const std::byte> map, size_t room = 0) const;

 private:
  explicit Device(const DeviceInfo& info);

  const DeviceInfo& info_;
  cl_context context_;
  std::mutex programsMutex_;
  std::map<std::pair<const char*, std::string>, Owned<cl_program>> programs_;
};

// These return before the copy is done, so the host's memory must be left alone until the queue has finished.
// `offset` is in the device's buffer.
void enqueueUpload(cl_command_queue queue, cl_mem to, const void* from, size_t bytes, size_t offset = 0);
void enqueueDownload(cl_command_queue queue, cl_mem from, void* to, size_t bytes, size_t offset = 0);
void flush(cl_command_queue queue);
void finish(cl_command_queue queue);

class Kernel {
 public:
  Kernel(const Device& device, cl_program program, const char* name);

  // A power of two. A kernel that needs many registers may have less than the device's largest.
  size_t largestGroup() const { return largestGroup_; }

  // For a kernel whose items do not work together. Some more than `items` may run.
  template <typename... Arguments>
  void launchItems(cl_command_queue queue, size_t items, const Arguments&... arguments) {
    const size_t groupSize = std::min<size_t>(256, largestGroup_);
    launch(queue, (items + groupSize - 1) / groupSize, groupSize, arguments...);
  }

  template <typename... Arguments>
  void launch(cl_command_queue queue, size_t groups, size_t groupSize, const Arguments&... arguments) {
    cl_uint index = 0;
    (check(api().clSetKernelArg(kernel_.get(), index++, sizeof arguments, &arguments), "set an argument"), ...);
    const size_t items = groups * groupSize;
    check(api().clEnqueueNDRangeKernel(queue, kernel_.get(), 1, nullptr, &items, &groupSize, 0, nullptr, nullptr),
          "start a kernel");
  }

 private:
  Owned<cl_kernel> kernel_;
  size_t largestGroup_ = 0;
};

}  // namespace fiducial::opencl
