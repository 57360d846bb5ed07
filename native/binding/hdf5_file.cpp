#include "binding/hdf5_file.hpp"

#include <algorithm>
#include <cmath>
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
  if (!node->otherFile.empty()) result["otherFile"] = node->otherFile;
  if (node->type) result["dtype"] = nameOf(*node->type);
  return result;
}

Napi::Value convert(Napi::Env env, const std::vector<hdf5::Slab>& slabs) {
  const auto length = [](hsize_t value) { return value == H5S_UNLIMITED ? INFINITY : static_cast<double>(value); };
  return listOf(env, slabs, [&](const hdf5::Slab& slab) {
    return listOf(env, slab, [&](const hdf5::AxisSelection& axis) {
      Napi::Object item = Napi::Object::New(env);
      item["start"] = axis.start;
      item["stride"] = axis.stride;
      item["count"] = length(axis.count);
      item["block"] = length(axis.block);
      return item;
    });
  });
}

Napi::Value convert(Napi::Env env, const hdf5::Storage& storage) {
  Napi::Object result = Napi::Object::New(env);
  result["undecodableFilters"] = listOf(env, storage.undecodableFilters);
  result["unwritten"] = listOf(env, storage.unwritten, [&](const hdf5::FrameRange& range) {
    Napi::Object item = Napi::Object::New(env);
    item["first"] = range.first;
    item["count"] = range.count;
    return item;
  });
  if (storage.spareRoom != hdf5::SpareRoom::None)
    result["spareRoom"] = storage.spareRoom == hdf5::SpareRoom::Anywhere ? "anywhere" : "at the end";
  result["rawFiles"] = listOf(env, storage.rawFiles);
  result["fillsWithZeros"] = storage.fillsWithZeros;
  if (!storage.mappings) return result;
  result["mappings"] = listOf(env, *storage.mappings, [&](const hdf5::Mapping& mapping) {
    Napi::Object item = Napi::Object::New(env);
    item["file"] = mapping.file;
    item["dataset"] = mapping.dataset;
    item["target"] = convert(env, mapping.target);
    item["source"] = convert(env, mapping.source);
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
  file["storage"] = expose(info.Env(), [opened](const Napi::CallbackInfo& arguments) {
    const uint32_t frameAxes = arguments[1].As<Napi::Number>();
    const uint32_t mostFrames = arguments[2].As<Napi::Number>();
    return convert(arguments.Env(), opened->value().storage(arguments[0].As<Napi::String>(), frameAxes, mostFrames));
  });
  file["countWritten"] = expose(info.Env(), [opened](const Napi::CallbackInfo& arguments) {
    const Fields asked(arguments);
    const hdf5::ImageSteps images{asked.index("frameAxes"), asked.index("first"), asked.index("step"),
                                  asked.index("count")};
    const std::vector<size_t> counts =
        opened->value().countWritten(asked.text("dataset"), images, asked.index("enough"));
    auto array = Napi::Uint32Array::New(arguments.Env(), counts.size());
    std::ranges::copy(counts, array.Data());
    return array;
  });
  file["numbers"] = expose(info.Env(), [opened](const Napi::CallbackInfo& arguments) {
    const uint32_t most = arguments[1].As<Napi::Number>();
    const std::vector<double> numbers = opened->value().numbers(arguments[0].As<Napi::String>(), most);
    auto array = Napi::Float64Array::New(arguments.Env(), numbers.size());
    std::ranges::copy(numbers, array.Data());
    return array;
  });
  file["readFloats"] = expose(info.Env(), [opened](const Napi::CallbackInfo& arguments) {
    auto into = arguments[1].As<Napi::Float32Array>();
    opened->value().readFloats(arguments[0].As<Napi::String>(), {into.Data(), into.ByteLength() / sizeof(float)});
  });
  file["close"] = expose(info.Env(), [opened](const Napi::CallbackInfo&) { opened->reset(); });
  return file;
}

}  // namespace fiducial::binding
