#include <cmath>

#include "binding/correction_input.hpp"
#include "binding/hdf5_contents.hpp"
#include "binding/job.hpp"
#include "binding/warp.hpp"
#include "correct/correct_in_memory.hpp"
#include "correct/cpu_corrector.hpp"
#include "correct/kernel_timing.hpp"
#include "maps/assembly.hpp"
#include "support/parallel.hpp"

namespace fiducial::binding {
namespace {

// A plane goes to a typed array, or to a dataset of the request's HDF5 file.
using Destination = std::variant<std::monostate, std::span<std::byte>, std::string>;

struct Request : CorrectionInput {
  explicit Request(const Fields& fields) : CorrectionInput(fields) {
    const size_t pixels = plan.layout.pixels();
    if (fields.has("hdf5")) file.emplace(fields.object("hdf5"));
    if (fields.has("warp")) warpTable = warpTableFrom(fields.object("warp"), plan.layout);
    if (fields.has("assembly")) {
      assembly.source = fields.object("assembly").array<const int32_t>("source");
      assembly.share = fields.object("assembly").array<const float>("share", assembly.source.size());
    }
    earlierMask = fields.optionalArray<const uint8_t>("earlierMask", pixels);

    const Fields outputs = fields.options("outputs");
    for (size_t plane = 0; plane < kPlaneCount; ++plane) {
      const char* name = kPlaneNames[plane];
      wanted[plane] = outputs.has(name);
      if (!wanted[plane]) continue;
      if (outputs.get(name).IsString()) {
        destinations[plane] = outputs.text(name);
      } else {
        destinations[plane] = outputs.bytes(name, plan.frames() * pixels * kPlanePixelBytes[plane]);
      }
    }
  }

  std::optional<Hdf5Contents> file;
  std::optional<warp::Table> warpTable;
  maps::Assembly assembly;
  std::span<const uint8_t> earlierMask;
  std::array<bool, kPlaneCount> wanted{};
  std::array<Destination, kPlaneCount> destinations;
};

// The viewer's frame is in memory, and so are its results: the CPU then needs no ring, and copies nothing.
std::optional<cpu::FramesInMemory> framesInMemory(const Request& request) {
  const FramePlan& plan = request.plan;
  if (request.file || request.warpTable || request.devices.size() > 1 || request.devices[0] ||
      plan.stretches.size() != 1 || request.maps.storedVariance)
    return std::nullopt;
  const auto* source = std::get_if<MemorySource>(&plan.stretches[0].source);
  if (!source || plan.stretches[0].first > 0 || source->frames.size() != plan.frames() * plan.layout.bytes())
    return std::nullopt;
  std::array<std::byte*, kPlaneCount> planes{};
  for (size_t plane = 0; plane < kPlaneCount; ++plane) {
    if (request.wanted[plane]) planes[plane] = std::get<std::span<std::byte>>(request.destinations[plane]).data();
  }
  return {{plan.layout, plan.frames(), source->frames.data(), cpu::SpanOutputs::of(planes), request.earlierMask}};
}

std::vector<FrameStatistics> correct(const Request& request, const JobControl& control) {
  if (const auto frames = framesInMemory(request)) {
    return cpu::correctInMemory(*frames, request.maps, request.validity, request.noise);
  }
  const Correction correction = request.correction(request.warpTable ? warp::kPlanesRead : request.wanted);
  std::vector<std::unique_ptr<Corrector>> correctors;
  for (const auto& index : request.devices) {
    correctors.push_back(request.warpTable ? warp::makeWarper(index, *request.warpTable, correction)
                         : index           ? opencl::makeCorrector(opencl::Device::at(*index), correction)
                                           : cpu::makeCorrector(correction));
  }
  std::optional<hdf5::Writer> writer;
  if (request.file) writer = request.file->create();

  const size_t assembledPixels = request.assembly.source.size();
  const Buffer<std::byte> assembled(assembledPixels * sizeof(float));
  const FrameSink sink = [&](Plane plane, size_t frame, std::span<const std::byte> pixels) {
    if (!request.wanted[plane]) return;
    const Destination& destination = request.destinations[plane];
    if (const auto* dataset = std::get_if<std::string>(&destination)) {
      if (assembledPixels == 0) return writer.value().write(*dataset, frame, 1, pixels);
      const auto room = assembled.span().first(assembledPixels * kPlanePixelBytes[plane]);
      maps::assemble(request.assembly, plane, pixels, room);
      return writer.value().write(*dataset, frame, 1, room);
    }
    parallelCopy(&std::get<std::span<std::byte>>(destination)[frame * pixels.size()], pixels.data(), pixels.size());
  };
  std::vector<FrameStatistics> statistics = correctSeries(request.plan, correction, correctors, sink, control);
  if (writer) writer->close();
  return statistics;
}

Napi::Value convert(Napi::Env env, const FrameStatistics& statistics) {
  const auto ifAnyValid = [&](double value) { return statistics.valid ? Napi::Number::New(env, value) : env.Null(); };
  Napi::Object result = Napi::Object::New(env);
  result["valid"] = statistics.valid;
  result["masked"] = statistics.masked;
  result["error"] = statistics.error;
  result["saturated"] = statistics.saturated;
  result["min"] = ifAnyValid(statistics.min);
  result["max"] = ifAnyValid(statistics.max);
  if (const auto* exact = std::get_if<int64_t>(&statistics.sum)) {
    result["sum"] = Napi::BigInt::New(env, *exact);
  } else {
    result["sum"] = std::get<double>(statistics.sum);
  }
  return result;
}

Napi::Value correctJob(const Napi::CallbackInfo& info) {
  return startJob(info, [request = Request(Fields(info))](const JobControl& control) -> Completion {
    return [statistics = correct(request, control)](Napi::Env env) {
      Napi::Object result = Napi::Object::New(env);
      result["statistics"] = listOf(env, statistics, [&](const auto& frame) { return convert(env, frame); });
      return result;
    };
  });
}

Napi::Value timeKernelJob(const Napi::CallbackInfo& info) {
  return startJob(info, [request = Request(Fields(info))](const JobControl&) -> Completion {
    const Correction correction = request.correction(request.wanted);
    opencl::Device& device = opencl::Device::at(request.devices[0].value());
    return [timing = opencl::timeKernel(device, correction, request.plan)](Napi::Env env) {
      Napi::Object result = Napi::Object::New(env);
      result["frames"] = timing.frames;
      result["kernelBytes"] = timing.kernelBytes;
      result["kernelSeconds"] = timing.kernelSeconds;
      result["copyBytes"] = timing.copyBytes;
      result["copySeconds"] = timing.copySeconds;
      result["uploadBytes"] = timing.uploadBytes;
      result["uploadSeconds"] = timing.uploadSeconds;
      return result;
    };
  });
}

// Adds corrected frames to the sums for their mean. Invalid samples are left out.
Napi::Value addUpFrames(const Napi::CallbackInfo& info) {
  const Fields request(info);
  const auto sum = request.array<double>("sum");
  const auto varianceSum = request.array<double>("varianceSum", sum.size());
  const auto count = request.array<uint32_t>("count", sum.size());
  const auto value = request.array<const float>("value", request.index("frames") * sum.size());
  const auto variance = request.array<const float>("variance", value.size());
  return startJob(info, [=](const JobControl&) {
    parallelRanges(sum.size(), size_t{1} << 14, [&](size_t begin, size_t end) {
      for (size_t frame = 0; frame < value.size(); frame += sum.size()) {
        for (size_t i = begin; i < end; ++i) {
          if (std::isnan(value[frame + i])) continue;
          sum[i] += value[frame + i];
          varianceSum[i] += variance[frame + i];
          ++count[i];
        }
      }
    });
    return Completion();
  });
}

const Part part([](Napi::Env env, Napi::Object exports) {
  exports["addUpFrames"] = expose(env, addUpFrames);
  exports["correct"] = expose(env, correctJob);
  exports["timeKernel"] = expose(env, timeKernelJob);
});

}  // namespace
}  // namespace fiducial::binding
