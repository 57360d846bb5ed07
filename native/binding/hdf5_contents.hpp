#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "binding/values.hpp"
#include "io/hdf5_writer.hpp"

namespace fiducial::binding {

// The contents of an HDF5 file to write, copied out of JavaScript so that any thread can write them.
class Hdf5Contents {
 public:
  explicit Hdf5Contents(const Fields& fields);

  hdf5::Writer create(bool grows = false) const;

 private:
  std::string file_;
  std::optional<hdf5::Continuation> continuation_;
  std::vector<std::function<void(hdf5::Writer&)>> steps_;
};

}  // namespace fiducial::binding
