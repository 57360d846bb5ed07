#pragma once

#include <vector>

#include "io/hdf5_library.hpp"

namespace fiducial::hdf5 {

// Some of a dataset's images, whose last `frameAxes` axes make one: `count` of them, `step` apart.
struct ImageSteps {
  size_t frameAxes = 2;
  size_t first = 0;
  size_t step = 1;
  size_t count = 0;
};

// Both of these need the lock.

// The bytes that a sample holds until it is written, in the dataset's own type.
std::vector<std::byte> fillOf(hid_t dataset);

// How many samples of each image differ from that. Reading an image stops once `enough` are found.
// Throws CorruptData.
std::vector<size_t> countWritten(hid_t dataset, const std::string& file, const ImageSteps& images, size_t enough);

}  // namespace fiducial::hdf5
