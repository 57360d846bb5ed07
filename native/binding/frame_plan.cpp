#include "binding/values.hpp"

namespace fiducial::binding {
namespace {

FrameRun runFrom(const Fields& run) {
  FrameRun result{run.text("file"), {}, run.index("first"), run.index("count")};
  const Fields source = run.object("source");
  const std::string kind = source.text("kind");
  if (kind == "raw") {
    result.source = RawSource{source.index("offset"), source.index("stride"), source.flag("bigEndian")};
  } else if (kind == "hdf5") {
    result.source = Hdf5Source{source.text("dataset")};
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
  for (const Napi::Value& run : fields.list("runs")) plan.runs.push_back(runFrom(Fields(run)));
  return plan;
}

}  // namespace fiducial::binding
