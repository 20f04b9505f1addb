// Binds the core's context to a Context that has stock's layout.
//
// The shim has no member in a Context, and is not called when one is destroyed or reused. So the
// first update wraps `publish_callback` in a functor that calls the RMW's callback and owns the
// binding. When the RMW replaces or destroys that member, the binding is destroyed first. That
// discards deferred changes, and waits for a send in progress.
#ifndef CONTEXT_BINDING_HPP_
#define CONTEXT_BINDING_HPP_

#include <exception>
#include <memory>

#include "rmw_dds_common/context.hpp"
#include "rmw_dds_common_rs.h"

#ifdef RDC_SINCE_JAZZY
namespace rmw_dds_common::detail
{

class ContextBinding
{
public:
  /// Returns the binding for a Context's current graph, participant and publisher. The caller holds
  /// the Context's mutex and an Attachment::Reference for as long as it uses the binding.
  static std::shared_ptr<ContextBinding> get_or_create(Context & context);

  ContextBinding() = default;
  ContextBinding(const ContextBinding &) = delete;
  ContextBinding & operator=(const ContextBinding &) = delete;
  ~ContextBinding();

  /// Rethrows a callback's exception, once Rust has returned.
  rmw_ret_t apply_update(const rdc_update_t & update);

private:
  struct CallbackWrapper;

  void bind_context(Context & context);
  rmw_ret_t publish_message(
    msg::ParticipantEntitiesInfo & message, const rdc_announcement_t & announcement) const;
  template<typename Function>
  rmw_ret_t capture_exceptions(Function function) noexcept;

  static rmw_ret_t notify_change(void * self) noexcept;
  static rmw_ret_t publish_sync(void * self, const rdc_announcement_t * announcement) noexcept;
  static rmw_ret_t publish_deferred(void * self, const rdc_announcement_t * announcement) noexcept;

  /// Copies for the timer thread, since the RMW changes the Context's members with no lock held.
  Context::publish_callback_t callback_;
  const rmw_publisher_t * publisher_ = nullptr;

  /// Only updates use the remaining members.
  rdc_context_t core_context_{};
  GraphCache * cache_ = nullptr;
  uint64_t graph_id_ = 0;
  rmw_gid_t participant_{};
  msg::ParticipantEntitiesInfo message_;
  std::exception_ptr exception_;
  bool is_error_unset_ = false;
};

}  // namespace rmw_dds_common::detail
#endif

#endif  // CONTEXT_BINDING_HPP_
