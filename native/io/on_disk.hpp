#pragma once

#include <string>

namespace fiducial {

// The bytes by which the system knows a path, some of whose names may be stored in Latin-1.
// electron/core/base/files/on-disk.ts does the same.
std::string onDisk(const std::string& path);

}  // namespace fiducial
