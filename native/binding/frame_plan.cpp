#include "binding/frame_decoders.hpp"

namespace fiducial::binding {
namespace {

TiledSource tilesFrom(const Fields& source) {
  TiledSource result{source.index("offset"), source.index("stride"), {}, source.flag("hasTwelveBits")};
  for (const Napi::Value& item : source.list("tiles")) {
    const Fields tile(item);
    result.tiles.push_back({tile.text("file"), tile.index("top"), tile.index("left"), tile.index("rows"),
                            tile.index("columns"), tile.flag("flipRows")});
  }
  return result;
}

FrameStretch stretchFrom(const Fields& stretch, const FrameLayout& layout);

StackedSource stackFrom(const Fields& source, const FrameLayout& layout) {
  const std::vector<Napi::Value> panels = source.list("panels");
  if (panels.empty() || layout.rows % panels.size() != 0) throw std::invalid_argument("the panels do not fill a frame");
  const FrameLayout ofPanel{layout.type, layout.rows / panels.size(), layout.columns};
  StackedSource result;
  for (const Napi::Value& panel : panels)
    result.panels.push_back(panel.IsNull() ? FrameStretch{} : stretchFrom(Fields(panel), ofPanel));
  return result;
}

FrameStretch stretchFrom(const Fields& stretch, const FrameLayout& layout) {
  FrameStretch result{stretch.text("file"), {}, stretch.index("first"), stretch.index("count")};
  if (stretch.has("component")) {
    result.component = {stretch.object("component").index("samples"), stretch.object("component").index("index")};
    if (result.component->index >= result.component->samples) throw std::invalid_argument("no such component");
  }
  const Fields source = stretch.object("source");
  const std::string kind = source.text("kind");
  if (kind == "raw") {
    result.source = RawSource{source.index("offset"), source.index("stride"), source.flag("bigEndian")};
  } else if (kind == "hdf5") {
    result.source =
        Hdf5Source{source.text("dataset"), source.index("frameAxes"), source.index("start"), source.index("step")};
  } else if (kind == "encoded") {
    result.source = EncodedSource{source.index("offset"), source.index("length"),
                                  decoderFrom(source.object("encoding"), result.storedLayout(layout))};
  } else if (kind == "tiles") {
    result.source = tilesFrom(source);
  } else if (kind == "stack") {
    result.source = stackFrom(source, layout);
  } else if (kind == "tiff") {
    result.source = TiffSource{source.index("directoryOffset")};
  } else {
    result.source = MemorySource{source.bytes("frames")};
  }
  return result;
}

}  // namespace

FramePlan planFrom(const Fields& fields) {
  FramePlan plan{layoutFrom(fields), {}};
  for (const Napi::Value& stretch : fields.list("stretches"))
    plan.stretches.push_back(stretchFrom(Fields(stretch), plan.layout));
  return plan;
}

}  // namespace fiducial::binding
