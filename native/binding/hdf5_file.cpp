#include "binding/hdf5_file.hpp"

#include <memory>

#include "io/hdf5_inspect.hpp"

namespace fiducial::binding {
namespace {

Napi::Value convert(Napi::Env env, const hdf5::Values& values) {
  return std::visit([&](const auto& items) { return listOf(env, items); }, values);
}

Napi::Value convert(Napi::Env env, const hdf5::Link& link) {
  Napi::Object result = Napi::Object::New(env);
  result["name"] = link.name;
  if (link.externalFile.empty()) return result;
  Napi::Object external = Napi::Object::New(env);
  external["file"] = link.externalFile;
  external["dataset"] = link.externalPath;
  result["external"] = external;
  return result;
}

Napi::Value convert(Napi::Env env, const std::optional<hdf5::Node>& node) {
  if (!node) return env.Undefined();
  Napi::Object attributes = Napi::Object::New(env);
  for (const auto& [name, values] : node->attributes) attributes[name] = convert(env, values);
  Napi::Object result = Napi::Object::New(env);
  result["isGroup"] = node->isGroup;
  result["identity"] = node->identity;
  result["shape"] = listOf(env, node->shape);
  result["attributes"] = attributes;
  result["values"] = convert(env, node->values);
  if (node->type) result["dtype"] = nameOf(*node->type);
  return result;
}

Napi::Value convert(Napi::Env env, const hdf5::Storage& storage) {
  Napi::Object result = Napi::Object::New(env);
  result["undecodableFilters"] = listOf(env, storage.undecodableFilters);
  result["unwrittenFrames"] = listOf(env, storage.unwrittenFrames);
  if (!storage.virtualSources) return result;
  result["virtualSources"] = listOf(env, *storage.virtualSources, [&](const hdf5::VirtualSource& source) {
    Napi::Object item = Napi::Object::New(env);
    item["file"] = source.file;
    item["dataset"] = source.dataset;
    item["firstFrame"] = source.firstFrame;
    item["lastFrame"] = source.lastFrame;
    item["sourceFramesNeeded"] = source.sourceFramesNeeded;
    if (source.points) item["points"] = *source.points;
    return item;
  });
  return result;
}

}  // namespace

Napi::Value openHdf5(const Napi::CallbackInfo& info) {
  const auto opened = std::make_shared<std::optional<hdf5::Inspector>>(info[0].As<Napi::String>().Utf8Value());
  const auto method = [&](auto call) {
    return expose(info.Env(), [opened, call](const Napi::CallbackInfo& arguments) -> Napi::Value {
      return call(arguments.Env(), opened->value(), arguments[0].As<Napi::String>().Utf8Value());
    });
  };
  using File = const hdf5::Inspector&;
  Napi::Object file = Napi::Object::New(info.Env());
  file["links"] = method([](Napi::Env env, File from, const std::string& path) {
    return listOf(env, from.links(path), [&](const hdf5::Link& link) { return convert(env, link); });
  });
  file["node"] =
      method([](Napi::Env env, File from, const std::string& path) { return convert(env, from.node(path)); });
  file["storage"] =
      method([](Napi::Env env, File from, const std::string& path) { return convert(env, from.storage(path)); });
  file["close"] = expose(info.Env(), [opened](const Napi::CallbackInfo&) { opened->reset(); });
  return file;
}

}  // namespace fiducial::binding
