#pragma once

#include "correct/device_input.hpp"
#include "integration/integrator.hpp"

namespace fiducial::integration {

// The matrix, the maps and the programs on one device, shared by all its batches.
struct DeviceMatrix {
  // The large arrays' part for some tiles, since a device may not allocate them whole.
  struct Piece {
    opencl::Range tiles;
    opencl::Owned<cl_mem> entries;
    opencl::Owned<cl_mem> neighbours;
  };

  DeviceMatrix(opencl::Device& openedDevice, const Task& jobTask);

  // How many frames a work-group takes, and how many a slot has room for.
  size_t groupFrames() const;
  size_t slotFrames(size_t frames) const;

  opencl::Device& device;
  const Task& task;
  // Absent where integrate_raw.cl can do the correction on its way, with the two maps below.
  std::optional<opencl::DeviceMaps> maps;
  opencl::Owned<cl_mem> fixedFlags;
  opencl::Owned<cl_mem> dark;

  std::vector<opencl::SizedProgram> programs;  // By pass.
  opencl::Owned<cl_mem> divisor;
  opencl::Owned<cl_mem> tileStarts;
  opencl::Owned<cl_mem> segmentStarts;
  opencl::Owned<cl_mem> slots;
  opencl::Owned<cl_mem> segmentBins;
  opencl::Owned<cl_mem> binStarts;
  opencl::Owned<cl_mem> rankCounts;
  std::vector<Piece> pieces;
};

}  // namespace fiducial::integration
