#include "binding/job.hpp"
#include "binding/values.hpp"
#include "devices/pinned_buffer.hpp"
#include "support/parallel.hpp"

namespace fiducial::binding {
namespace {

Napi::Value convert(Napi::Env env, const opencl::DeviceInfo& device) {
  Napi::Object result = Napi::Object::New(env);
  result["name"] = device.name;
  result["isGpu"] = device.isGpu;
  result["sharesHostMemory"] = device.sharesHostMemory;
  result["hasDoubles"] = device.hasDoubles;
  result["computeUnits"] = device.computeUnits;
  return result;
}

// In the background, like the next, because a driver takes some tenths of a second over each.
Napi::Value listDevicesJob(const Napi::CallbackInfo& info) {
  return startJob(info, [](const JobControl&) -> Completion {
    return [devices = opencl::listDevices()](Napi::Env env) {
      return listOf(env, devices, [&](const opencl::DeviceInfo& device) { return convert(env, device); });
    };
  });
}

Napi::Value openDeviceJob(const Napi::CallbackInfo& info) {
  const Fields request(info);
  return startJob(
      info, [index = request.index("openclIndex"), pins = request.flag("pinsAhead")](const JobControl&) -> Completion {
        const opencl::Device& device = opencl::Device::at(index);
        if (pins) opencl::pinAhead(device);
        return {};
      });
}

size_t programsBuilt(const Napi::CallbackInfo& info) {
  return opencl::Device::at(info[0].As<Napi::Number>().Uint32Value()).programsBuilt();
}

const Part part([](Napi::Env env, Napi::Object exports) {
  exports["threadCount"] = threadCount();
  exports["listOpenclDevices"] = expose(env, listDevicesJob);
  exports["openDevice"] = expose(env, openDeviceJob);
  exports["programsBuilt"] = expose(env, programsBuilt);
});

}  // namespace
}  // namespace fiducial::binding
