#include <algorithm>

#include "binding/hdf5_contents.hpp"
#include "binding/job.hpp"

namespace fiducial::binding {
namespace {

constexpr size_t kBytesAtOnce = size_t{16} << 20;

struct Request {
  explicit Request(const Fields& fields)
      : target(fields.object("hdf5")),
        source(fields.text("source")),
        frames(fields.index("frames")),
        step(std::max<size_t>(1, kBytesAtOnce / fields.index("frameBytes"))) {
    for (const Napi::Value& path : fields.list("paths")) paths.push_back(path.As<Napi::String>());
  }

  Hdf5Contents target;
  std::string source;
  size_t frames;
  size_t step;
  std::vector<std::string> paths;
};

std::vector<hdf5::Handle> openDatasets(const Request& request) {
  const auto held = hdf5::lock();
  const hdf5::Handle opened = hdf5::openForReading(request.source);
  std::vector<hdf5::Handle> datasets;
  for (const std::string& path : request.paths) datasets.push_back(hdf5::openDataset(opened, request.source, path));
  return datasets;
}

Completion copyFrames(const Request& request, const JobControl& control) {
  const std::vector<hdf5::Handle> datasets = openDatasets(request);
  hdf5::Writer writer = request.target.create();
  for (size_t first = 0; first < request.frames; first += request.step) {
    control.throwIfCancelled();
    const size_t frames = std::min(request.step, request.frames - first);
    for (size_t i = 0; i < datasets.size(); ++i) {
      if (writer.copyFrames(request.paths[i], datasets[i], first, frames)) continue;
      throw unreadable(request.source,
                       "the dataset " + request.paths[i] + " is damaged, or has another shape or type.");
    }
    control.reportProgress(first + frames);
  }
  writer.close();
  return {};
}

const Part part([](Napi::Env env, Napi::Object exports) {
  exports["copyFrames"] = expose(env, [](const Napi::CallbackInfo& info) {
    return startJob(
        info, [request = Request(Fields(info))](const JobControl& control) { return copyFrames(request, control); });
  });
});

}  // namespace
}  // namespace fiducial::binding
