#pragma once

#include <napi.h>

#include <functional>

#include "support/job_control.hpp"

namespace fiducial::binding {

// Turns a finished job's result into a JavaScript value, back on the main thread.
using Completion = std::function<Napi::Value(Napi::Env)>;

// Runs `work` off the main thread for a call of the form (request, onProgress), and returns { result, cancel }.
// The request, and with it every typed array in it, is kept alive until the job ends.
Napi::Value startJob(const Napi::CallbackInfo& info, std::function<Completion(const JobControl&)> work);

}  // namespace fiducial::binding
