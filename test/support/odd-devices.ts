import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { textFile } from './fixtures.ts';
import { scratch } from './paths.ts';

const source = `
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <cstring>

static cl_icd_dispatch own;
static const cl_icd_dispatch* driver;
static std::atomic<size_t> launches;

static size_t limit(const char* name) { return std::getenv(name) ? std::atol(std::getenv(name)) : SIZE_MAX; }

static cl_int lowered(cl_int status, bool applies, void* value, const char* name) {
  if (applies && *static_cast<size_t*>(value) > limit(name)) *static_cast<size_t*>(value) = limit(name);
  return status;
}

static cl_int describeDevice(cl_device_id device, cl_device_info name, size_t room, void* value, size_t* size) {
  const cl_int status = driver->clGetDeviceInfo(device, name, room, value, size);
  return lowered(status, name == CL_DEVICE_MAX_MEM_ALLOC_SIZE, value, "LARGEST_BUFFER");
}

static cl_int describeKernel(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name, size_t room,
                             void* value, size_t* size) {
  const cl_int status = driver->clGetKernelWorkGroupInfo(kernel, device, name, room, value, size);
  return lowered(status, name == CL_KERNEL_WORK_GROUP_SIZE, value, "KERNEL_GROUP");
}

static cl_mem allocate(cl_context context, cl_mem_flags flags, size_t bytes, void* host, cl_int* status) {
  if (bytes <= limit("LARGEST_BUFFER")) return driver->clCreateBuffer(context, flags, bytes, host, status);
  *status = CL_INVALID_BUFFER_SIZE;
  return nullptr;
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t* offset, const size_t* items,
                     const size_t* group, cl_uint waits, const cl_event* list, cl_event* event) {
  cl_device_id device, first;
  cl_platform_id platform;
  driver->clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, nullptr);
  driver->clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, nullptr);
  driver->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &first, nullptr);
  if (device == first && ++launches > limit("LAUNCHES_BEFORE_FAILURE")) return CL_OUT_OF_RESOURCES;
  if (group[0] > limit("KERNEL_GROUP")) return CL_INVALID_WORK_GROUP_SIZE;
  return driver->clEnqueueNDRangeKernel(queue, kernel, axes, offset, items, group, waits, list, event);
}

extern "C" cl_int clGetLayerInfo(cl_uint, size_t, void* value, size_t*) {
  *static_cast<cl_uint*>(value) = 100;
  return CL_SUCCESS;
}

extern "C" cl_int clInitLayer(cl_uint, const cl_icd_dispatch* target, cl_uint* count, const cl_icd_dispatch** table) {
  driver = target;
  own.clEnqueueNDRangeKernel = launch;
  own.clGetDeviceInfo = describeDevice;
  own.clGetKernelWorkGroupInfo = describeKernel;
  own.clCreateBuffer = allocate;
  *count = sizeof own / sizeof(void*);
  *table = &own;
  return CL_SUCCESS;
}
`;

export const twoDevices = { POCL_DEVICES: 'pthread pthread' };
let layer: string | undefined;

function withLayer() {
  if (!layer) {
    layer = join(scratch(), 'layer.so');
    execFileSync('g++', ['-shared', '-fPIC', '-o', layer, textFile('layer.cpp', source)]);
  }
  return { OPENCL_LAYERS: layer };
}

/** The environment of a machine with two OpenCL devices, of which the first fails after so many kernels. */
export function withFailingDevice(launches: number) {
  return { ...twoDevices, ...withLayer(), LAUNCHES_BEFORE_FAILURE: String(launches) };
}

/** The environment of a device that refuses larger buffers, and whose kernels allow smaller work-groups than it does. */
export function withModestDevice(largestBufferBytes: number, kernelGroup: number) {
  return { ...withLayer(), LARGEST_BUFFER: String(largestBufferBytes), KERNEL_GROUP: String(kernelGroup) };
}
