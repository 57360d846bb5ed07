#include "io/input_file.hpp"

#include "binding/values.hpp"

namespace fiducial::binding {
namespace {

bool isPackedFile(const Napi::CallbackInfo& info) {
  const Fields request(info[0]);
  return isPacked(request.text("file"), request.bytes("start"));
}

Napi::Value peekPacked(const Napi::CallbackInfo& info) {
  const Fields request(info[0]);
  const std::vector<std::byte> start = InputFile::peek(request.text("file"), request.index("length"));
  return Napi::Buffer<std::byte>::Copy(info.Env(), start.data(), start.size());
}

Napi::Value openUnpacked(const Napi::CallbackInfo& info) {
  const auto held = std::make_shared<std::shared_ptr<const InputFile>>(InputFile::open(info[0].As<Napi::String>()));
  Napi::Object result = Napi::Object::New(info.Env());
  result["descriptor"] = (*held)->descriptor();
  result["close"] = expose(info.Env(), [held](const Napi::CallbackInfo&) { held->reset(); });
  return result;
}

const Part part([](Napi::Env env, Napi::Object exports) {
  exports["isPacked"] = expose(env, isPackedFile);
  exports["peekPacked"] = expose(env, peekPacked);
  exports["openUnpacked"] = expose(env, openUnpacked);
});

}  // namespace
}  // namespace fiducial::binding
