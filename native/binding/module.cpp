#include "binding/values.hpp"

namespace {

Napi::Object initialise(Napi::Env env, Napi::Object exports) {
  fiducial::binding::exposeCorrection(env, exports);
  fiducial::binding::exposeFiles(env, exports);
  fiducial::binding::exposeImages(env, exports);
  return exports;
}

}  // namespace

NODE_API_MODULE(fiducial, initialise)
