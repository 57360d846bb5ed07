#include "binding/frame_decoders.hpp"
#include "io/masked_frames.hpp"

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

FrameMask maskFrom(const Fields& mask, const FrameLayout& layout) {
  FrameMask result{planFrom(mask.object("images")), static_cast<int64_t>(mask.number("shift")), mask.index("repeat"),
                   mask.has("channel") ? std::optional(mask.index("channel")) : std::nullopt};
  if (result.repeat == 0 || result.images.layout.pixels() != layout.pixels()) {
    throw std::invalid_argument("a mask does not fit its frames");
  }
  return result;
}

// `stored` is what `stretch` says, in the layout of the file. Each panel of a stack has masks of its own.
FrameStretch withMasks(FrameStretch stored, const Fields& stretch, const FrameLayout& layout, double marker) {
  if (auto* stack = std::get_if<StackedSource>(&stored.source)) {
    const std::vector<Napi::Value> panels = stretch.object("source").list("panels");
    const FrameLayout ofPanel{layout.type, layout.rows / panels.size(), layout.columns};
    for (size_t i = 0; i < panels.size(); ++i) {
      if (!panels[i].IsNull()) stack->panels[i] = withMasks(stack->panels[i], Fields(panels[i]), ofPanel, marker);
    }
    return stored;
  }
  MaskedFrames frames{stored, layout.type, marker, {}};
  if (stretch.has("masks")) {
    for (const Napi::Value& mask : stretch.list("masks")) frames.masks.push_back(maskFrom(Fields(mask), layout));
  }
  return {stored.file, std::make_shared<const MaskedFrames>(std::move(frames)), stored.first, stored.count};
}

}  // namespace

FramePlan planFrom(const Fields& fields) {
  FramePlan plan{layoutFrom(fields), {}};
  const auto marking = fields.has("marking") ? std::optional(fields.object("marking")) : std::nullopt;
  FrameLayout stored = plan.layout;
  if (marking) stored.type = marking->sampleType("storedType");
  for (const Napi::Value& item : fields.list("stretches")) {
    const Fields stretch(item);
    FrameStretch read = stretchFrom(stretch, stored);
    plan.stretches.push_back(marking ? withMasks(read, stretch, stored, marking->number("marker")) : std::move(read));
  }
  return plan;
}

}  // namespace fiducial::binding
