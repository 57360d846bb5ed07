// What the warp's kernels read and give. Compiles as OpenCL C and as C++.
#ifndef FIDUCIAL_WARP_TYPES_H
#define FIDUCIAL_WARP_TYPES_H

#include "kernels/flags.h"
#include "kernels/portable_math.h"

// The kernel leaves the image or its module. It joins the bits of flags.h.
#define FLAG_NO_DATA 128u

// Of the tile that a work-group covers.
#define WIDEST_TILE 32

// Where an output pixel's centre lies in the source.
typedef struct {
  int pixel;  // The last one whose centre is not beyond it on either axis, or -1 for no data.
  float rowFraction;
  float columnFraction;
  float area;  // Of the output pixel, in source pixels.
} WarpSource;

// The part of a source pixel that an output pixel covers.
typedef struct {
  int pixel;
  float share;
} WarpOverlap;

// A corrected frame. Wherever it has a flag, its value is NaN.
typedef struct {
  DEVICE_MEMORY const float* value;
  DEVICE_MEMORY const float* variance;
  DEVICE_MEMORY const unsigned char* flags;
  int columns;
  int pixels;
} WarpFrame;

typedef struct {
  float value;
  float variance;
  unsigned flags;
} Warped;

#endif
