#include "devices/device.hpp"

#include <algorithm>
#include <bit>

#include "support/error.hpp"

namespace fiducial::opencl {
namespace {

template <typename T>
T property(cl_device_id device, cl_device_info name) {
  T value{};
  api().clGetDeviceInfo(device, name, sizeof value, &value, nullptr);
  return value;
}

// For the OpenCL queries that first give a length and then the text.
template <typename Query>
std::string queryText(const Query& query) {
  size_t length = 0;
  query(0, nullptr, &length);
  std::string text(length, '\0');
  query(length, text.data(), nullptr);
  return text.substr(0, text.find('\0'));
}

DeviceInfo describe(cl_device_id id) {
  const bool isGpu = (property<cl_device_type>(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0;
  // A driver that computes on the CPU allocates through Electron, which ends the process for a larger aligned block.
  const cl_ulong hostLimit = isGpu ? CL_ULONG_MAX : cl_ulong{1} << 30;
  return {id,
          queryText([&](size_t size, void* text, size_t* length) {
            api().clGetDeviceInfo(id, CL_DEVICE_NAME, size, text, length);
          }),
          isGpu,
          property<cl_bool>(id, CL_DEVICE_HOST_UNIFIED_MEMORY) == CL_TRUE,
          property<cl_device_fp_config>(id, CL_DEVICE_DOUBLE_FP_CONFIG) != 0,
          property<cl_uint>(id, CL_DEVICE_MAX_COMPUTE_UNITS),
          property<cl_ulong>(id, CL_DEVICE_GLOBAL_MEM_SIZE),
          std::min(hostLimit, property<cl_ulong>(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE)),
          property<size_t>(id, CL_DEVICE_MAX_WORK_GROUP_SIZE),
          property<cl_ulong>(id, CL_DEVICE_LOCAL_MEM_SIZE)};
}

std::vector<DeviceInfo> findDevices() {
  std::vector<DeviceInfo> found;
  cl_uint count = 0;
  if (!isInstalled() || api().clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS || count == 0) return found;
  std::vector<cl_platform_id> platforms(count);
  check(api().clGetPlatformIDs(count, platforms.data(), nullptr), "list its platforms");
  for (cl_platform_id platform : platforms) {
    if (api().clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS || count == 0) continue;
    std::vector<cl_device_id> ids(count);
    check(api().clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, ids.data(), nullptr), "list its devices");
    for (cl_device_id id : ids) {
      if (property<cl_bool>(id, CL_DEVICE_AVAILABLE) && property<cl_bool>(id, CL_DEVICE_COMPILER_AVAILABLE)) {
        found.push_back(describe(id));
      }
    }
  }
  return found;
}

}  // namespace

const std::vector<DeviceInfo>& listDevices() {
  static const std::vector<DeviceInfo> devices = findDevices();
  return devices;
}

Device& Device::at(size_t index) {
  static std::mutex mutex;
  // Never destroyed: drivers may be unloaded before static destructors run.
  static auto& opened = *new std::map<size_t, Device*>;
  const std::lock_guard lock(mutex);
  if (index >= listDevices().size()) throw deviceFailure("There is no device opencl:" + std::to_string(index) + ".");
  Device*& device = opened[index];
  if (!device) device = new Device(listDevices()[index]);
  return *device;
}

Device::Device(const DeviceInfo& info)
    : info_(info), context_(create("be opened", api().clCreateContext, nullptr, 1U, &info.id, nullptr, nullptr)) {}

cl_program Device::program(const char* source, const std::string& options) {
  const std::lock_guard lock(programsMutex_);
  const auto cached = programs_.find({source, options});
  if (cached != programs_.end()) return cached->second.get();

  Owned<cl_program> built(create("take a program", api().clCreateProgramWithSource, context_, 1U, &source, nullptr));
  if (api().clBuildProgram(built.get(), 1, &info_.id, options.c_str(), nullptr, nullptr) != CL_SUCCESS) {
    const std::string log = queryText([&](size_t size, void* text, size_t* length) {
      api().clGetProgramBuildInfo(built.get(), info_.id, CL_PROGRAM_BUILD_LOG, size, text, length);
    });
    throw deviceFailure(info_.name + " could not compile a kernel. The CPU can do this job. The driver says: " + log);
  }
  return (programs_[{source, options}] = std::move(built)).get();
}

SizedProgram Device::sizedProgram(const char* source, const std::string& options, size_t wanted,
                                  std::initializer_list<const char*> kernels) {
  for (size_t size = std::min(wanted, std::bit_floor(info_.largestGroup));;) {
    const cl_program built = program(source, options + " -DGROUP_SIZE=" + std::to_string(size));
    size_t allowed = size;
    for (const char* name : kernels) allowed = std::min(allowed, Kernel(*this, built, name).largestGroup());
    if (allowed == size) return {built, size};
    size = allowed;
  }
}

std::vector<Range> Device::fittingRanges(size_t count, const std::function<size_t(Range)>& largestBytesOf) const {
  std::vector<Range> ranges;
  for (size_t begin = 0; begin < count; begin = ranges.back().end) {
    Range range{begin, count};
    while (range.size() > 1 && largestBytesOf(range) > info_.largestBufferBytes) range.end = begin + range.size() / 2;
    ranges.push_back(range);
  }
  return ranges;
}

size_t Device::programsBuilt() {
  const std::lock_guard lock(programsMutex_);
  return programs_.size();
}

Owned<cl_command_queue> Device::makeQueue() const {
  return Owned<cl_command_queue>(create("make a queue", api().clCreateCommandQueue, context_, info_.id, 0U));
}

Owned<cl_mem> Device::makeBuffer(size_t bytes, cl_mem_flags flags, void* contents) const {
  if (bytes == 0) return nullptr;
  if (bytes > info_.largestBufferBytes) check(CL_INVALID_BUFFER_SIZE, "hold the frames");
  return Owned<cl_mem>(create("hold the frames", api().clCreateBuffer, context_, flags, bytes, contents));
}

Owned<cl_mem> Device::makeMap(std::span<const std::byte> map, size_t room) const {
  if (map.empty()) return nullptr;
  Owned<cl_mem> buffer = makeBuffer(std::max(map.size(), room), CL_MEM_READ_ONLY);
  const Owned<cl_command_queue> queue = makeQueue();
  enqueueUpload(queue.get(), buffer.get(), map.data(), map.size());
  finish(queue.get());
  return buffer;
}

Kernel::Kernel(const Device& device, cl_program program, const char* name)
    : kernel_(create("load a kernel", api().clCreateKernel, program, name)) {
  check(api().clGetKernelWorkGroupInfo(kernel_.get(), device.info().id, CL_KERNEL_WORK_GROUP_SIZE, sizeof largestGroup_,
                                       &largestGroup_, nullptr),
        "describe a kernel");
  largestGroup_ = std::bit_floor(std::max<size_t>(largestGroup_, 1));
}

void enqueueUpload(cl_command_queue queue, cl_mem to, const void* from, size_t bytes, size_t offset) {
  check(api().clEnqueueWriteBuffer(queue, to, CL_FALSE, offset, bytes, from, 0, nullptr, nullptr), "receive its data");
}

void enqueueDownload(cl_command_queue queue, cl_mem from, void* to, size_t bytes, size_t offset) {
  check(api().clEnqueueReadBuffer(queue, from, CL_FALSE, offset, bytes, to, 0, nullptr, nullptr), "return its results");
}

void flush(cl_command_queue queue) { check(api().clFlush(queue), "start its work"); }

void finish(cl_command_queue queue) { check(api().clFinish(queue), "finish its work"); }

}  // namespace fiducial::opencl
