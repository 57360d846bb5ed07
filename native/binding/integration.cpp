#include <future>
#include <map>

#include "binding/correction_input.hpp"
#include "binding/geometry.hpp"
#include "binding/hdf5_contents.hpp"
#include "binding/job.hpp"
#include "integration/combiner.hpp"
#include "integration/cpu_integrator.hpp"
#include "integration/opencl_integrator.hpp"
#include "integration/patterns.hpp"
#include "support/parallel.hpp"

namespace fiducial::binding {
namespace {

using namespace integration;
using SharedMatrix = std::shared_ptr<const Matrix>;

constexpr size_t kBinsPerTask = size_t{1} << 14;

std::optional<Interval> intervalFrom(const Fields& fields, const char* name) {
  if (!fields.has(name)) return std::nullopt;
  const std::vector<double> ends = fields.numbers(name);
  return Interval{ends.at(0), ends.at(1)};
}

Binning binningFrom(const Fields& fields) {
  static const std::map<std::string, Coordinate> coordinates{
      {"twoTheta", Coordinate::TwoTheta},       {"sineTheta", Coordinate::SineTheta},
      {"inverseSine", Coordinate::InverseSine}, {"radius", Coordinate::Radius},
      {"inPlane", Coordinate::InPlane},         {"outOfPlane", Coordinate::OutOfPlane}};
  static const std::map<std::string, Split> splits{
      {"none", Split::None}, {"bbox", Split::Box}, {"full", Split::Polygon}};
  Binning binning;
  binning.coordinate = coordinates.at(fields.text("coordinate"));
  binning.split = splits.at(fields.text("split"));
  binning.radialBins = fields.index("radialBins");
  binning.radialRange = intervalFrom(fields, "radialRange");
  binning.isLogarithmic = fields.flag("isLogarithmic");
  binning.azimuthBins = fields.index("azimuthBins");
  binning.azimuthRange = intervalFrom(fields, "azimuthRange");
  binning.measuresScatter = fields.flag("measuresScatter");
  const auto listed = [&](const char* name) { return fields.has(name) ? fields.numbers(name) : std::vector<double>(); };
  const std::vector<double> ends = listed("sectorEnds");
  for (size_t i = 0; i + 1 < ends.size(); i += 2) binning.sectors.push_back({ends[i], ends[i + 1]});
  const std::vector<double> axes = listed("sampleAxes");
  for (size_t i = 0; i < axes.size(); ++i) binning.sample.at(i / 3)[i % 3] = axes[i];
  if (binning.radialBins == 0) throw std::invalid_argument("a pattern needs a bin");
  return binning;
}

// The collector is told the matrix's size, or else it would let the matrices of many edits pile up.
Napi::Value handleOf(Napi::Env env, const SharedMatrix& matrix) {
  const auto bytes =
      static_cast<int64_t>(matrix->entries.bytes() + matrix->order.entries.bytes() + 3 * matrix->slots.bytes());
  Napi::MemoryManagement::AdjustExternalMemory(env, bytes);
  return Napi::External<SharedMatrix>::New(env, new SharedMatrix(matrix), [bytes](Napi::Env later, SharedMatrix* held) {
    Napi::MemoryManagement::AdjustExternalMemory(later, -bytes);
    delete held;
  });
}

Napi::Object objectOf(Napi::Env env, const Cover& cover) {
  const auto ends = [&](Interval range) { return listOf(env, std::array{range.low, range.high}); };
  Napi::Object result = Napi::Object::New(env);
  result["radialRange"] = ends(cover.radial);
  result["azimuthRange"] = ends(cover.azimuth);
  return result;
}

// `work` takes the request's placement, mask and binning, and gives the job's completion.
template <typename Work>
Napi::Value startOnPixels(const Napi::CallbackInfo& info, Work work) {
  const Fields fields(info);
  const cpu::Placement placement = placementFrom(fields.object("placement"));
  const auto mask = fields.array<const uint8_t>("mask", placement.rows * placement.columns);
  return startJob(info, [placement, mask, work, binning = binningFrom(fields)](const JobControl&) -> Completion {
    return work(placement, mask, binning);
  });
}

Napi::Value makeMatrixJob(const Napi::CallbackInfo& info) {
  return startOnPixels(info, [](const auto&... given) {
    return [matrix = std::make_shared<const Matrix>(given...)](Napi::Env env) {
      Napi::Object result = objectOf(env, {matrix->radialRange, matrix->azimuthRange});
      if (matrix->segments() > 0) result["handle"] = handleOf(env, matrix);
      return result;
    };
  });
}

Napi::Value measureCoverJob(const Napi::CallbackInfo& info) {
  return startOnPixels(info, [](const auto&... given) {
    return [cover = coverOf(given...)](Napi::Env env) { return objectOf(env, cover); };
  });
}

// A quantity goes to a typed array, or to a dataset of the request's HDF5 file.
struct Destination {
  Quantity quantity;
  std::span<float> array;
  std::string dataset;
};

struct Request : CorrectionInput {
  explicit Request(const Fields& fields)
      : CorrectionInput(fields), matrix(*fields.get("matrix").As<Napi::External<SharedMatrix>>().Data()) {
    if (matrix->rows != plan.layout.rows || matrix->columns != plan.layout.columns) {
      throw std::invalid_argument("the matrix is for frames of another shape");
    }
    if (fields.has("clip")) clip = static_cast<float>(fields.number("clip"));
    rules = {static_cast<float>(fields.number("oneCount")), static_cast<float>(fields.number("mostSaturated")),
             static_cast<float>(fields.number("covarianceFactor"))};
    if (fields.has("hdf5")) file.emplace(fields.object("hdf5"));
    patterns = plan.frames();
    binStates = fields.optionalArray<uint8_t>("binStates", matrix->bins());
    if (fields.has("combine")) readGroups(fields.options("combine"));
    if (fields.has("overview")) {
      const Fields given = fields.object("overview");
      overview.emplace(given.array<const uint32_t>("rowOfFrame", patterns), matrix->radialBins,
                       given.array<float>("intensity"));
    }
    const Fields outputs = fields.options("outputs");
    for (const Quantity quantity : {Intensity, Sigma, Count, Saturated, SignalVariance}) {
      const char* name = kQuantityNames[quantity];
      if (!outputs.has(name)) continue;
      destinations.push_back(outputs.get(name).IsString()
                                 ? Destination{quantity, {}, outputs.text(name)}
                                 : Destination{quantity, outputs.array<float>(name, patterns * matrix->bins()), {}});
    }
  }

  void readGroups(const Fields& given) {
    groupOfFrame = given.array<const uint32_t>("groupOfFrame", plan.frames());
    carried = given.optionalArray<double>("carried", Combiner::kSumsInBin * matrix->bins());
    patterns = 1;
    for (size_t frame = 1; frame < groupOfFrame.size(); ++frame)
      patterns += groupOfFrame[frame] != groupOfFrame[frame - 1];
    for (const Napi::Value& item : given.list("sharedErrors")) {
      const Fields error = Fields::ofOptions(item);
      shared.push_back(
          {error.array<const float>("variances", matrix->bins()), error.array<const float>("shares", plan.frames())});
    }
  }

  SharedMatrix matrix;
  size_t patterns;
  std::span<const uint32_t> groupOfFrame;  // Empty where each frame gives a pattern.
  std::vector<SharedError> shared;
  std::span<double> carried;
  std::span<uint8_t> binStates;
  std::optional<float> clip;
  BinRules rules;
  std::optional<Hdf5Contents> file;
  std::optional<Overview> overview;
  std::vector<Destination> destinations;
};

// A request's Task, with what that refers to.
struct Prepared {
  explicit Prepared(const Request& request)
      : correction(request.correction({false, true, true, false}, true)),
        neighbours(weighNeighbours(request.matrix->order, correction.divisor.data(), request.matrix->columns)),
        task{*request.matrix, correction, request.clip, request.plan.frames(), neighbours.span()} {}

  const Correction correction;
  const Buffer<Ranked> neighbours;
  const Task task;
};

Completion integrate(const Request& request, const JobControl& control) {
  const Prepared prepared(request);
  const Correction& correction = prepared.correction;
  const Task& task = prepared.task;
  std::vector<std::unique_ptr<Integrator>> integrators;
  for (const auto& index : request.devices) {
    integrators.push_back(index ? makeOpenclIntegrator(opencl::Device::at(*index), task) : makeCpuIntegrator(task));
  }
  std::optional<hdf5::Writer> writer;
  if (request.file) writer = request.file->create();

  const size_t bins = task.matrix.bins();
  std::optional<Overview> overview = request.overview;
  Gaps gaps(bins);
  Buffer<float> values;
  const bool combines = !request.groupOfFrame.empty();
  const auto scaleOf = [&](size_t frame) { return correction.frameScales.empty() ? 1 : correction.frameScales[frame]; };
  const SumsSink sink = [&](size_t firstFrame, size_t frames, std::span<const BinSums> sums) {
    const auto rulesOf = [&](size_t frame) {
      const float scale = combines ? 1 : std::fabs(scaleOf(firstFrame + frame));
      return BinRules{request.rules.oneCount * scale, request.rules.mostSaturated, request.rules.covarianceFactor};
    };
    const auto& destinations = request.destinations;
    if (writer && values.size() < destinations.size() * sums.size())
      values = Buffer<float>(destinations.size() * sums.size());
    const auto roomOf = [&](size_t index) {
      return destinations[index].dataset.empty() ? destinations[index].array.subspan(firstFrame * bins, sums.size())
                                                 : values.span().subspan(index * sums.size(), sums.size());
    };
    parallelRanges(frames, divideUp(kBinsPerTask, bins), [&](size_t begin, size_t end) {
      for (size_t frame = begin; frame < end; ++frame) {
        for (size_t index = 0; index < destinations.size(); ++index) {
          fillQuantity(destinations[index].quantity, sums.subspan(frame * bins, bins), rulesOf(frame),
                       roomOf(index).subspan(frame * bins));
        }
      }
    });
    // Writing is the slowest step of large patterns, so nothing else comes between two writes.
    auto tallied = std::async(sums.size() > kBinsPerTask ? std::launch::async : std::launch::deferred, [&] {
      for (size_t frame = 0; frame < frames; ++frame) {
        gaps.add(sums.subspan(frame * bins, bins), request.rules);
        if (overview) overview->add(firstFrame + frame, sums.subspan(frame * bins, bins), request.rules);
      }
    });
    for (size_t index = 0; index < destinations.size(); ++index) {
      const std::string& dataset = destinations[index].dataset;
      if (!dataset.empty()) writer.value().write(dataset, firstFrame, frames, std::as_bytes(roomOf(index)));
    }
    tallied.get();
  };
  Combiner combiner(request.groupOfFrame, request.shared, combines ? bins : 0, request.carried);
  size_t finished = 0;
  const SumsSink combiningSink = [&](size_t firstFrame, size_t frames, std::span<const BinSums> sums) {
    for (size_t frame = firstFrame; frame < firstFrame + frames; ++frame) {
      const auto group = combiner.add(frame, sums.subspan((frame - firstFrame) * bins, bins), scaleOf(frame));
      if (!group.empty()) sink(finished++, 1, group);
    }
  };
  integrateSeries(request.plan, task, integrators, combines ? combiningSink : sink, control);
  if (writer) writer->close();
  if (!request.binStates.empty()) std::ranges::copy(gaps.states(), request.binStates.begin());

  return [gaps = std::move(gaps)](Napi::Env env) {
    Napi::Object result = Napi::Object::New(env);
    result["emptyBins"] = gaps.emptyBins();
    result["emptyFrames"] = gaps.emptyFrames();
    result["saturatedBins"] = gaps.saturatedBins();
    result["saturatedFrames"] = gaps.saturatedFrames();
    return result;
  };
}

Napi::Value integrateJob(const Napi::CallbackInfo& info) {
  return startJob(info,
                  [request = Request(Fields(info))](const JobControl& control) { return integrate(request, control); });
}

Napi::Value timeIntegrationJob(const Napi::CallbackInfo& info) {
  return startJob(info, [request = Request(Fields(info))](const JobControl&) -> Completion {
    opencl::Device& device = opencl::Device::at(request.devices[0].value());
    return [timing = timeOnDevice(device, Prepared(request).task, request.plan)](Napi::Env env) {
      Napi::Object result = Napi::Object::New(env);
      result["frames"] = timing.frames;
      result["uploadSeconds"] = timing.uploadSeconds;
      result["integrateSeconds"] = timing.integrateSeconds;
      return result;
    };
  });
}

const Part part([](Napi::Env env, Napi::Object exports) {
  exports["makeMatrix"] = expose(env, makeMatrixJob);
  exports["measureCover"] = expose(env, measureCoverJob);
  exports["integrate"] = expose(env, integrateJob);
  exports["timeIntegration"] = expose(env, timeIntegrationJob);
});

}  // namespace
}  // namespace fiducial::binding
