#include "io/input_file.hpp"

#include <dirent.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>

#include "binding/values.hpp"
#include "io/on_disk.hpp"
#include "support/error.hpp"

namespace fiducial::binding {
namespace {

bool isPackedFile(const Napi::CallbackInfo& info) {
  const Fields request(info);
  return isPacked(request.text("file"), request.bytes("start"));
}

Napi::Value peekPacked(const Napi::CallbackInfo& info) {
  const Fields request(info);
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

// Numbered names differ only after what they all begin with, and those bytes compare faster as one number.
std::vector<const std::string*> inByteOrder(const std::vector<std::string>& names) {
  size_t shared = names.empty() ? 0 : names[0].size();
  for (const std::string& name : names) {
    shared = std::min<size_t>(shared, std::ranges::mismatch(name, names[0]).in1 - name.begin());
  }
  std::vector<std::pair<uint64_t, const std::string*>> keyed;
  for (const std::string& name : names) {
    uint64_t key = 0;
    for (size_t at = shared; at < shared + sizeof key; ++at) {
      key = key << 8 | (at < name.size() ? static_cast<unsigned char>(name[at]) : 0);
    }
    keyed.emplace_back(key, &name);
  }
  std::ranges::sort(keyed, [](const auto& a, const auto& b) {
    return a.first != b.first ? a.first < b.first : *a.second < *b.second;
  });
  std::vector<const std::string*> sorted;
  for (const auto& [key, name] : keyed) sorted.push_back(name);
  return sorted;
}

// One string crosses into JavaScript far faster than thousands do.
std::string listFolder(const Napi::CallbackInfo& info) {
  const std::string folder = info[0].As<Napi::String>();
  const auto fail = [&] {
    return unreadable(folder, "cannot be read (" + std::generic_category().message(errno) + ").");
  };
  const std::unique_ptr<DIR, int (*)(DIR*)> opened(opendir(onDisk(folder).c_str()), closedir);
  if (!opened) throw fail();
  std::vector<std::string> names;
  for (const dirent* entry; errno = 0, entry = readdir(opened.get());) {
    if (entry->d_name[0] != '.') names.emplace_back(entry->d_name);
  }
  if (errno != 0) throw fail();
  std::string paths;
  for (const std::string* name : inByteOrder(names)) paths.append(folder).append(*name).push_back('\0');
  return paths;
}

bool arePlainFiles(const Napi::CallbackInfo& info) {
  const std::string paths = info[0].As<Napi::String>();
  struct stat status;
  const char* const end = paths.c_str() + paths.size();
  for (const char* path = paths.c_str(); path <= end; path += std::strlen(path) + 1) {
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) return false;
  }
  return true;
}

const Part part([](Napi::Env env, Napi::Object exports) {
  exports["listFolder"] = expose(env, listFolder);
  exports["arePlainFiles"] = expose(env, arePlainFiles);
  exports["isPacked"] = expose(env, isPackedFile);
  exports["peekPacked"] = expose(env, peekPacked);
  exports["openUnpacked"] = expose(env, openUnpacked);
});

}  // namespace
}  // namespace fiducial::binding
