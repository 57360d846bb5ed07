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

Hdf5Contents::Hdf5Contents(const Fields& fields) : file_(fields.text("file")) {
  for (const Napi::Value& item : fields.list("datasets")) {
    const Fields dataset(item);
    const std::string path = dataset.text("path");
    if (dataset.has("text")) {
      steps_.emplace_back([path, text = dataset.text("text")](hdf5::Writer& writer) { writer.addText(path, text); });
      continue;
    }
    const std::vector<double> lengths = dataset.numbers("shape");
    const std::vector<hsize_t> shape(lengths.begin(), lengths.end());
    const auto data = dataset.has("data") ? dataset.bytes("data") : std::span<std::byte>();
    steps_.emplace_back([path, shape, data, type = dataset.sampleType("dtype")](hdf5::Writer& writer) {
      writer.addDataset(path, type, shape);
      if (!data.empty()) writer.write(path, 0, shape.empty() ? 1 : shape[0], data);
    });
  }
  for (const Napi::Value& item : fields.list("attributes")) {
    const Fields attribute(item);
    steps_.emplace_back([path = attribute.text("path"), name = attribute.text("name"), text = attribute.text("text")](
                            hdf5::Writer& writer) { writer.setAttribute(path, name, text); });
  }
}

hdf5::Writer Hdf5Contents::create() const {
  hdf5::Writer writer(file_);
  for (const auto& step : steps_) step(writer);
  return writer;
}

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
