#include "context_binding.hpp"

#include <cstring>
#include <utility>

#include "attachment.hpp"
#include "bridge.hpp"
#include "message.hpp"
#include "rcutils/error_handling.h"

#ifdef RDC_SINCE_JAZZY
namespace rmw_dds_common::detail
{

struct ContextBinding::CallbackWrapper
{
  CallbackWrapper() = default;
  CallbackWrapper(CallbackWrapper &&) = default;
  // A copy has the RMW's callback, and is bound to nothing.
  CallbackWrapper(const CallbackWrapper & source) {binding->callback_ = source.binding->callback_;}

  rmw_ret_t operator()(const rmw_publisher_t * publisher, const void * message) const
  {
    return binding->callback_(publisher, message);
  }

  std::shared_ptr<ContextBinding> binding = std::make_shared<ContextBinding>();
};

std::shared_ptr<ContextBinding> ContextBinding::get_or_create(Context & context)
{
  Context::publish_callback_t & callback = context.publish_callback;
  const CallbackWrapper * wrapper = callback.target<CallbackWrapper>();
  if (wrapper == nullptr && callback) {
    Context::publish_callback_t replacement = CallbackWrapper();
    replacement.swap(callback);
    wrapper = callback.target<CallbackWrapper>();
    wrapper->binding->callback_ = std::move(replacement);
  }
  // An empty callback stays empty, and its update fails to publish.
  auto binding = wrapper != nullptr ? wrapper->binding : std::make_shared<ContextBinding>();
  if (binding->cache_ != &context.graph_cache || binding->publisher_ != context.pub ||
    binding->graph_id_ != Attachment::get_graph_id(context.graph_cache) ||
    std::memcmp(binding->participant_.data, context.gid.data, RMW_GID_STORAGE_SIZE) != 0)
  {
    binding->bind_context(context);
  }
  return binding;
}

void ContextBinding::bind_context(Context & context)
{
  throw_on_error(rdc_context_fini(&core_context_));
  // `cache_` marks the binding as complete, so after an exception below it is bound again.
  cache_ = nullptr;
  publisher_ = context.pub;
  std::memcpy(participant_.data, context.gid.data, RMW_GID_STORAGE_SIZE);
  const rdc_context_options_t options{
    sizeof(options), &participant_, publish_sync, publish_deferred,
    publisher_ != nullptr ? publisher_->implementation_identifier : nullptr, notify_change, this};
  const Attachment::Lock lock(context.graph_cache);
  throw_on_error(rdc_context_init_with_cache(&core_context_, lock.get_graph(), &options));
  graph_id_ = Attachment::get_graph_id(context.graph_cache);
  cache_ = &context.graph_cache;
}

ContextBinding::~ContextBinding()
{
  rdc_context_fini(&core_context_);
}

rmw_ret_t ContextBinding::apply_update(const rdc_update_t & update)
{
  is_error_unset_ = false;
  const rmw_ret_t status = rdc_context_update(&core_context_, &update);
  if (exception_) {
    std::rethrow_exception(std::exchange(exception_, nullptr));
  }
  if (is_error_unset_) {
    // Stock sets no message for a failed publish, so RMWs set their own.
    rcutils_reset_error();
  }
  return status;
}

rmw_ret_t ContextBinding::publish_message(
  msg::ParticipantEntitiesInfo & message, const rdc_announcement_t & announcement) const
{
  if (publisher_ == nullptr || !callback_) {
    return RMW_RET_ERROR;
  }
  assign_message(message, announcement);
  return callback_(publisher_, &message) == RMW_RET_OK ? RMW_RET_OK : RMW_RET_ERROR;
}

template<typename Function>
rmw_ret_t ContextBinding::capture_exceptions(Function function) noexcept
try {
  return function();
} catch (...) {
  exception_ = std::current_exception();
  return RDC_RET_INTERRUPTED;
}

rmw_ret_t ContextBinding::notify_change(void * state) noexcept
{
  auto & self = *static_cast<ContextBinding *>(state);
  return self.capture_exceptions(
    [&] {
      Attachment::Lock(*self.cache_).run_callback();
      return RMW_RET_OK;
    });
}

rmw_ret_t ContextBinding::publish_sync(
  void * state, const rdc_announcement_t * announcement) noexcept
{
  auto & self = *static_cast<ContextBinding *>(state);
  return self.capture_exceptions(
    [&] {
      const rmw_ret_t status = self.publish_message(self.message_, *announcement);
      self.is_error_unset_ = status != RMW_RET_OK && !rcutils_error_is_set();
      return status;
    });
}

rmw_ret_t ContextBinding::publish_deferred(
  void * state, const rdc_announcement_t * announcement) noexcept
try {
  // A local message, since `message_` belongs to the updating thread.
  msg::ParticipantEntitiesInfo message;
  return static_cast<const ContextBinding *>(state)->publish_message(message, *announcement);
} catch (...) {
  rcutils_reset_error();
  RCUTILS_SET_ERROR_MSG("the publish callback threw an exception");
  return RMW_RET_ERROR;
}

}  // namespace rmw_dds_common::detail
#endif
