#include "binding/values.hpp"

namespace {

std::vector<void (*)(Napi::Env, Napi::Object)>& parts() {
  static std::vector<void (*)(Napi::Env, Napi::Object)> registered;
  return registered;
}

Napi::Object initialise(Napi::Env env, Napi::Object exports) {
  for (const auto exposePart : parts()) exposePart(env, exports);
  return exports;
}

}  // namespace

fiducial::binding::Part::Part(void (*exposePart)(Napi::Env, Napi::Object)) { parts().push_back(exposePart); }

NODE_API_MODULE(fiducial, initialise)
