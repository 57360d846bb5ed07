#include "io/input_file.hpp"

#include <dirent.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "binding/values.hpp"
#include "support/error.hpp"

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

// One string crosses into JavaScript far faster than thousands do.
std::string listFolder(const Napi::CallbackInfo& info) {
  const std::string folder = info[0].As<Napi::String>();
  const auto fail = [&] {
    return unreadable(folder, "cannot be read (" + std::generic_category().message(errno) + ").");
  };
  const std::unique_ptr<DIR, int (*)(DIR*)> opened(opendir(folder.c_str()), closedir);
  if (!opened) throw fail();
  std::vector<std::string> names;
  for (const dirent* entry; errno = 0, entry = readdir(opened.get());) {
    if (entry->d_name[0] != '.') names.emplace_back(entry->d_name);
  }
  if (errno != 0) throw fail();
  std::ranges::sort(names);
  std::string paths;
  for (const std::string& name : names) paths.append(folder).append(name).push_back('\0');
  return paths;
}

const Part part([](Napi::Env env, Napi::Object exports) {
  exports["listFolder"] = expose(env, listFolder);
  exports["isPacked"] = expose(env, isPackedFile);
  exports["peekPacked"] = expose(env, peekPacked);
  exports["openUnpacked"] = expose(env, openUnpacked);
});

}  // namespace
}  // namespace fiducial::binding
