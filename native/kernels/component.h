// A stored byte as a component's value. This compiles as OpenCL C and as C++.

static inline short shiftedLevel(unsigned char stored) { return (short)(stored - 128); }

// The float nearest to stored / 255 - 0.5. OpenCL's division may be off in the last bit, so this multiplies by
// 1/510 in two parts, of which the first is short enough for its product to be exact.
static inline float centredLevel(unsigned char stored) {
  const float odd = (float)(2 * stored - 255);
  return odd * 0x1.01p-9F + odd * 0x1.010102p-25F;
}
