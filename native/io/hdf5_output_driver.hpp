#pragma once

#include <memory>

#include "io/hdf5_library.hpp"

namespace fiducial::hdf5 {

// The errno of the first write that failed, or 0.
using WriteFailure = std::shared_ptr<int>;

// Creates a file whose failed writes libhdf5 never hears of, and which `failure` holds in its place. The library does
// not survive a write that fails while it closes something: that stays half closed, and a later call crashes on it.
// One that `isShared` has the format in which others can read it while it grows.
// The result is negative if the file cannot be made.
hid_t createFile(const std::string& file, const Handle& creation, const WriteFailure& failure, bool isShared);

// The same for a file that exists. Unless `undoLog` is empty, whatever is overwritten is first added to that file, as
// its address and its length in eight bytes each and the bytes themselves, so that the file can be put back after a
// kill.
hid_t reopenFile(const std::string& file, const WriteFailure& failure, const std::string& undoLog);

}  // namespace fiducial::hdf5
