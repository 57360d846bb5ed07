import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { textFile } from './fixtures.ts';
import { scratch } from './paths.ts';

const source = `
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>
#include <atomic>
#include <cstdlib>
#include <cstring>

static cl_icd_dispatch own;
static const cl_icd_dispatch* driver;
static std::atomic<int> launches;

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t* offset, const size_t* items,
                     const size_t* group, cl_uint waits, const cl_event* list, cl_event* event) {
  cl_device_id device, first;
  cl_platform_id platform;
  driver->clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, nullptr);
  driver->clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, nullptr);
  driver->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &first, nullptr);
  if (device == first && ++launches > std::atoi(std::getenv("LAUNCHES_BEFORE_FAILURE"))) return CL_OUT_OF_RESOURCES;
  return driver->clEnqueueNDRangeKernel(queue, kernel, axes, offset, items, group, waits, list, event);
}

extern "C" cl_int clGetLayerInfo(cl_uint, size_t, void* value, size_t*) {
  *static_cast<cl_uint*>(value) = 100;
  return CL_SUCCESS;
}

extern "C" cl_int clInitLayer(cl_uint, const cl_icd_dispatch* target, cl_uint* count, const cl_icd_dispatch** table) {
  driver = target;
  own.clEnqueueNDRangeKernel = launch;
  *count = sizeof own / sizeof(void*);
  *table = &own;
  return CL_SUCCESS;
}
`;

export const twoDevices = { POCL_DEVICES: 'pthread pthread' };
let layer: string | undefined;

/** The environment of a machine with two OpenCL devices, of which the first fails after so many kernels. */
export function withFailingDevice(launches: number) {
  if (!layer) {
    layer = join(scratch(), 'layer.so');
    execFileSync('g++', ['-shared', '-fPIC', '-o', layer, textFile('layer.cpp', source)]);
  }
  return { ...twoDevices, OPENCL_LAYERS: layer, LAUNCHES_BEFORE_FAILURE: String(launches) };
}
