// One object's transmitted and detected images. `positions` holds three numbers for each pixel.
#include "kernels/beam_path.h"

kernel void castRays(global const float* restrict positions, global const uint* restrict panels,
                     global const PanelFace* restrict faces, global Passage* restrict passages,
                     // cppcheck-suppress passedByValue
                     const BeamObject object, const uint pixels) {
  const size_t pixel = get_global_id(0);
  if (pixel >= pixels) return;
  global const float* position = positions + 3 * pixel;
  passages[pixel] = passageOf(object, faces[panels[pixel]], position[0], position[1], position[2]);
}
