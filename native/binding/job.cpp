#include "binding/job.hpp"

#include <memory>

#include "binding/values.hpp"

namespace fiducial::binding {
namespace {

class BackgroundTask final : public Napi::AsyncProgressWorker<size_t> {
 public:
  BackgroundTask(const Napi::CallbackInfo& info, std::function<Completion(const JobControl&)> work)
      : AsyncProgressWorker(info.Env()),
        result(Napi::Promise::Deferred::New(info.Env())),
        request_(Napi::Persistent(info[0].As<Napi::Object>())),
        onProgress_(Napi::Persistent(info[1].As<Napi::Function>())),
        work_(std::move(work)) {}

  const Napi::Promise::Deferred result;
  // Shared with the cancel function, which may be called after the job is gone.
  const std::shared_ptr<std::atomic<bool>> cancelled = std::make_shared<std::atomic<bool>>(false);

 private:
  void Execute(const ExecutionProgress& progress) override {
    try {
      completion_ = work_({*cancelled, [&](size_t done) { progress.Send(&done, 1); }});
    } catch (...) {
      failure_ = std::current_exception();
    }
  }

  void OnProgress(const size_t* done, size_t count) override {
    if (count > 0) onProgress_.Call({Napi::Value::From(Env(), *done)});
  }

  void OnOK() override {
    if (failure_) return result.Reject(toJavaScript(Env(), failure_).Value());
    result.Resolve(completion_ ? completion_(Env()) : Env().Undefined());
  }

  Napi::ObjectReference request_;
  Napi::FunctionReference onProgress_;
  std::function<Completion(const JobControl&)> work_;
  Completion completion_;
  std::exception_ptr failure_;
};

}  // namespace

Napi::Value startJob(const Napi::CallbackInfo& info, std::function<Completion(const JobControl&)> work) {
  Call::current().refuseUnknownOptions();
  auto* job = new BackgroundTask(info, std::move(work));  // Deletes itself when done.
  Napi::Object handle = Napi::Object::New(info.Env());
  handle["result"] = job->result.Promise();
  handle["cancel"] = expose(info.Env(), [cancelled = job->cancelled](const Napi::CallbackInfo&) { *cancelled = true; });
  job->Queue();
  return handle;
}

}  // namespace fiducial::binding
