#pragma once

#include <array>
#include <vector>

#include "warp/displacement.hpp"

namespace fiducial::warp {

// Row by row. It acts on (row, column, 1), and the third result is positive wherever the other two mean anything.
using Homography = std::array<double, 9>;

struct MappedModule {
  Box box;
  Homography toIdeal;  // Of its displaced positions.
};

// From the detector's pixels to ideal ones or, if `isInverse`, back.
struct Mapping {
  Box frame;
  Displacement displacement;
  std::vector<MappedModule> modules;
  bool isInverse = false;
  bool isCubic = false;  // Whether the displacement curves between the corners, as a spline's does.
};

// One module's part of a mapping. It goes on smoothly for `reach` pixels beyond the module, and knows no other.
class ModuleMapping {
 public:
  ModuleMapping(const Mapping& mapping, const MappedModule& module, double reach);

  // The pixels that may be read, and those that may get a value.
  const Box& sourceBox() const { return sourceBox_; }
  const Box& outputBox() const { return outputBox_; }
  // NaN where there is none. A good guess, if there is one, saves time.
  Point sourceOf(Point output, Point guess) const;

 private:
  struct Local {
    Point position;
    Point alongRows;
    Point alongColumns;
  };
  Local displaced(Point pixel) const;
  Point bulge(int row, int column, double down, double across) const;
  Point toIdeal(Point pixel) const;
  Point fromIdeal(Point ideal, Point guess) const;
  Box idealBox() const;

  const Mapping& mapping_;
  const MappedModule& module_;
  const double reach_;
  const Homography fromIdeal_;
  Box sourceBox_;
  Box outputBox_;
};

}  // namespace fiducial::warp
