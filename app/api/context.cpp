#include "app/api/context.hpp"

#include <string>

#include "app/api/handles.hpp"

namespace prm::api {

const std::atomic<bool>* SharedContext::cancel_flag() {
  const std::uint32_t generation = generation_;
  std::atomic<bool>& flag = flags_[generation % flags_.size()];
  // The flag may still be set from its last turn. A cancel that comes meanwhile must not be lost.
  if (flag) {
    flag = false;
    if (generation_ != generation) flag = true;
  }
  return &flag;
}

void SharedContext::cancel() {
  flags_[generation_++ % flags_.size()] = true;
}

void SharedContext::on_message(prm_message_handler handler, void* user_data) {
  const auto forward = [=](int is_warning) {
    return [=](std::string_view message) {
      if (handler != nullptr) handler(user_data, is_warning, std::string(message).c_str());
    };
  };
  const std::scoped_lock lock(mutex_);
  monitor_.on_note = forward(0);
  monitor_.on_warning = forward(1);
}

void SharedContext::on_progress(prm_progress_handler handler, void* user_data) {
  const std::scoped_lock lock(mutex_);
  monitor_.on_progress = [=](std::string_view stage, double share_done) {
    if (handler != nullptr) handler(user_data, std::string(stage).c_str(), share_done);
  };
}

}  // namespace prm::api

using namespace prm::api;

prm_status prm_context_create(const prm_options* options, prm_context** context) {
  return created(context, [&] {
    return std::make_unique<prm_context>(
        prm_context{std::make_shared<SharedContext>(settings_of(options).runtime)});
  });
}

prm_status prm_context_on_message(prm_context* context, prm_message_handler handler,
                                  void* user_data) {
  return guarded([&] { required(context, "context")->shared->on_message(handler, user_data); });
}

prm_status prm_context_on_progress(prm_context* context, prm_progress_handler handler,
                                   void* user_data) {
  return guarded([&] { required(context, "context")->shared->on_progress(handler, user_data); });
}

void prm_context_cancel(prm_context* context) {
  if (context != nullptr) context->shared->cancel();
}

void prm_context_destroy(prm_context* context) {
  if (context == nullptr) return;
  // Its roadmaps may still work on it, when the handler's data is long gone.
  prm_context_on_message(context, nullptr, nullptr);
  prm_context_on_progress(context, nullptr, nullptr);
  delete context;
}
