#include "binding/hdf5_contents.hpp"

namespace fiducial::binding {
namespace {

std::function<void(hdf5::Writer&)> attributeStep(const Fields& attribute) {
  const std::string path = attribute.text("path");
  const std::string name = attribute.text("name");
  const char* field = attribute.has("text") ? "text" : "value";
  const bool isList = attribute.get(field).IsArray();
  const std::vector<Napi::Value> items = isList ? attribute.list(field) : std::vector{attribute.get(field)};
  std::vector<hsize_t> shape;
  if (isList) shape.push_back(items.size());
  if (attribute.has("text")) {
    std::vector<std::string> texts;
    for (const Napi::Value& item : items) texts.push_back(item.As<Napi::String>());
    return [=](hdf5::Writer& writer) { writer.setAttribute(path, name, shape, texts); };
  }
  std::vector<double> values;
  for (const Napi::Value& item : items) values.push_back(item.As<Napi::Number>());
  const SampleType type = attribute.has("dtype") ? attribute.sampleType("dtype") : SampleType::Float64;
  return [=](hdf5::Writer& writer) { writer.setAttribute(path, name, type, shape, values); };
}

}  // namespace

Hdf5Contents::Hdf5Contents(const Fields& fields) : file_(fields.text("file")) {
  if (fields.has("continues")) {
    const Fields given = fields.options("continues");
    continuation_ = {given.index("framesBefore"), given.has("undoLog") ? given.text("undoLog") : ""};
  }
  for (const Napi::Value& item : fields.list("datasets")) {
    const Fields dataset(item);
    const std::string path = dataset.text("path");
    if (dataset.has("text")) {
      steps_.emplace_back([path, text = dataset.text("text")](hdf5::Writer& writer) { writer.addText(path, text); });
      continue;
    }
    const std::vector<double> lengths = dataset.numbers("shape");
    const std::vector<hsize_t> shape(lengths.begin(), lengths.end());
    const SampleType type = dataset.sampleType("dtype");
    if (dataset.has("sources")) {
      std::vector<hdf5::VirtualSource> sources;
      for (const Napi::Value& source : dataset.list("sources"))
        sources.push_back(
            {Fields(source).text("file"), Fields(source).text("dataset"), Fields(source).index("frames")});
      steps_.emplace_back([=](hdf5::Writer& writer) { writer.addVirtual(path, type, shape, sources); });
      continue;
    }
    const auto data = dataset.has("data") ? dataset.bytes("data") : std::span<std::byte>();
    steps_.emplace_back([path, shape, data, type, exists = continuation_.has_value(),
                         compress = dataset.flag("compress")](hdf5::Writer& writer) {
      if (!exists) writer.addDataset(path, type, shape, compress);
      if (!data.empty()) writer.write(path, 0, shape.empty() ? 1 : shape[0], data);
    });
  }
  for (const Napi::Value& item : fields.list("attributes")) steps_.push_back(attributeStep(Fields(item)));
  if (!fields.has("links")) return;
  for (const Napi::Value& item : fields.list("links")) {
    const Fields link(item);
    steps_.emplace_back([path = link.text("path"), target = link.text("target")](hdf5::Writer& writer) {
      writer.addLink(path, target);
    });
  }
}

hdf5::Writer Hdf5Contents::create(bool grows) const {
  hdf5::Writer writer = continuation_ ? hdf5::Writer(file_, *continuation_) : hdf5::Writer(file_, grows);
  for (const auto& step : steps_) step(writer);
  return writer;
}

}  // namespace fiducial::binding
