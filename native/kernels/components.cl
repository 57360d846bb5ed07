// Takes one component out of interleaved bytes. LEVELS is 0 for raw, 1 for shifted and 2 for centred values.
#pragma OPENCL FP_CONTRACT OFF
#include "kernels/component.h"

#if LEVELS == 0
typedef uchar plane_t;
#define level(stored) (stored)
#elif LEVELS == 1
typedef short plane_t;
#define level shiftedLevel
#else
typedef float plane_t;
#define level centredLevel
#endif

// The frames come back to back, and their planes leave `stride` pixels apart.
kernel void splitComponent(global const uchar* interleaved, global plane_t* planes, uint samples, uint index,
                           ulong pixels, ulong stride, ulong total) {
  const ulong i = get_global_id(0);
  if (i < total) planes[i / pixels * stride + i % pixels] = level(interleaved[i * samples + index]);
}
