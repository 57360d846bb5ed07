#pragma once

#include "binding/values.hpp"

namespace fiducial::binding {

// openHdf5(file) gives an object with links, node, storage and close.
Napi::Value openHdf5(const Napi::CallbackInfo& info);

}  // namespace fiducial::binding
