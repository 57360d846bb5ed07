// What one object of the beam path does to the ray from the sample to a pixel. Compiles as OpenCL C and as C++.
// Vectors are (up, across, along the beam), in metres from the sample.
#ifndef FIDUCIAL_BEAM_PATH_H
#define FIDUCIAL_BEAM_PATH_H

#include "kernels/portable_math.h"

#define OBJECT_SLAB 0
#define OBJECT_GAS_AT_SAMPLE 1
#define OBJECT_BEAMSTOP 2
#define OBJECT_SENSOR 3

// An object may lie before some pixels and behind others, so the host lists it once for each side.
typedef struct {
  int kind;
  int isBehindSensor;
  int followsPanel;  // Whether its normal is that of each pixel's panel.
  float normal[3];
  float distance;  // Of its first face, along the normal.
  float thickness;
  float mu;
  // A beamstop's disc, and the arm that runs from the disc's centre in a direction.
  float centre[2];
  float radius;
  float armDirection[2];
  float armHalfWidth;
} BeamObject;

// What the pixels of a flat, even panel have in common. Any other pixel has its own.
typedef struct {
  float normal[3];
  float pixelRadius;
} PanelFace;

// The shares of a ray that pass an object, and that it detects.
typedef struct {
  float transmitted;
  float detected;
} Passage;

// Associative, but not commutative.
static inline Passage composed(Passage front, Passage back) {
  const Passage both = {front.transmitted * back.transmitted, front.detected + front.transmitted * back.detected};
  return both;
}

// A pixel is in shadow if any of it may be: the stop grows by the pixel's radius as seen from the sample.
static inline int isCovered(BeamObject stop, float pixelRadius, float up, float across, float along, float secant) {
  const float scale = stop.distance * reciprocalOf(along);
  const float margin = pixelRadius * scale * secant;
  const float y = up * scale - stop.centre[0], x = across * scale - stop.centre[1];
  const float reach = stop.radius + margin, armReach = stop.armHalfWidth + margin;
  const float onArm = y * stop.armDirection[0] + x * stop.armDirection[1];
  const float offArm = y * stop.armDirection[1] - x * stop.armDirection[0];
  return y * y + x * x < reach * reach ||
         (stop.armHalfWidth > 0.0f && onArm > -margin && offArm * offArm < armReach * armReach);
}

static inline Passage passageOf(BeamObject object, PanelFace face, float up, float across, float along) {
  const float ray = squareRootOf(up * up + across * across + along * along);
  const float height = object.followsPanel
                           ? up * face.normal[0] + across * face.normal[1] + along * face.normal[2]
                           : up * object.normal[0] + across * object.normal[1] + along * object.normal[2];
  const int isMet = height > 1e-9f * ray;
  const float secant = isMet ? ray * reciprocalOf(height) : 0.0f;
  Passage passage = {1.0f, 0.0f};
  if (object.kind == OBJECT_BEAMSTOP) {
    const int isOnThisSide = (height < object.distance) == (object.isBehindSensor != 0);
    // Seen on the stop's plane, a pixel that reaches 2θ = 90° has no bounds.
    const int isAhead = isMet && along > face.pixelRadius;
    if (isAhead && isOnThisSide && isCovered(object, face.pixelRadius, up, across, along, secant)) {
      passage.transmitted = 0.0f;
    }
    return passage;
  }

  const float depth = height - object.distance;
  const float inFront = object.kind == OBJECT_SENSOR || depth > object.thickness ? object.thickness
                        : depth > 0.0f                                           ? depth
                                                                                 : 0.0f;
  const float crossed = object.isBehindSensor ? object.thickness - inFront : inFront;
  // A ray that goes backwards never leaves the gas around the sample.
  const float length = !isMet && object.kind == OBJECT_GAS_AT_SAMPLE && !object.isBehindSensor ? ray : crossed * secant;
  const Decay decay = decayOf(object.mu * length);
  passage.transmitted = decay.kept;
  if (object.kind == OBJECT_SENSOR) passage.detected = decay.lost;
  return passage;
}

#endif
