// One object's transmitted and detected images. `positions` holds three numbers for each pixel.
#include "kernels/beam_path.h"

// cppcheck-suppress passedByValue
kernel void castRays(global const float* restrict positions, global Passage* restrict passages, const BeamObject object,
                     const uint pixels) {
  const size_t pixel = get_global_id(0);
  if (pixel >= pixels) return;
  passages[pixel] = passageOf(object, positions[3 * pixel], positions[3 * pixel + 1], positions[3 * pixel + 2]);
}
