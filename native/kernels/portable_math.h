// Functions made of additions and multiplications alone, which every device rounds alike. OpenCL allows its own
// division, square root, sine and exponential several units of error. Compiles as OpenCL C and as C++.
#ifndef FIDUCIAL_PORTABLE_MATH_H
#define FIDUCIAL_PORTABLE_MATH_H

#ifdef __OPENCL_VERSION__
#pragma OPENCL FP_CONTRACT OFF
#define DEVICE_MEMORY global
#define UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")
#define SIDE_BY_SIDE UNROLLED
#define bitsOfFloat as_int
#define floatOfBits as_float
#else
#include <bit>
#define DEVICE_MEMORY
#define UNROLLED _Pragma("GCC unroll 16")
#define ROLLED
#define SIDE_BY_SIDE _Pragma("omp simd")
#define bitsOfFloat std::bit_cast<int>
#define floatOfBits std::bit_cast<float>
#endif

// Newton's iteration from a guess that negates the exponent. Exact for powers of two. Takes either sign.
static inline float reciprocalOf(float x) {
  const float size = x < 0.0f ? -x : x;
  float y = floatOfBits(0x7EF311C7 - bitsOfFloat(size));
  UNROLLED for (int i = 0; i < 3; ++i) y += y * (1.0f - size * y);
  return x < 0.0f ? -y : y;
}

static inline float squareRootOf(float x) {
  float inverse = floatOfBits(0x5F375A86 - (bitsOfFloat(x) >> 1));
  UNROLLED for (int i = 0; i < 3; ++i) inverse += 0.5f * inverse * (1.0f - x * inverse * inverse);
  return x * inverse;
}

// sin(pi x) / (pi x) for |x| <= 1: Taylor's series with the zeros at 1 and -1 taken out, so that they are exact.
static inline float sincOf(float x) {
  const float s = x * x;
  const float tail = 2.2043822e-3f + s * (-1.416988e-4f + s * 6.73e-6f);
  return (1.0f - x) * (1.0f + x) * (1.0f + s * (-0.64493407f + s * (0.16680836f + s * (-0.023943466f + s * tail))));
}

typedef struct {
  float kept;  // exp(-depth)
  float lost;  // 1 - exp(-depth), without cancellation
} Decay;

static inline Decay decayOf(float depth) {
  const int isOpaque = !(depth < 80.0f);
  const float bounded = isOpaque ? 0.0f : depth;
  const int halvings = (int)(bounded * 1.44269504f + 0.5f);
  // ln 2 in two parts, the first of which multiplies exactly.
  const float r = ((float)halvings * 0.693359375f - bounded) - (float)halvings * 2.12194440e-4f;
  const float tail = 4.1666667e-2f + r * (8.3333333e-3f + r * (1.3888889e-3f + r * 1.984127e-4f));
  const float change = r + r * r * (0.5f + r * (0.16666667f + r * tail));
  const float kept = isOpaque ? 0.0f : (1.0f + change) * floatOfBits((127 - halvings) << 23);
  const Decay decay = {kept, isOpaque || halvings > 0 ? 1.0f - kept : 0.0f - change};
  return decay;
}

#endif
