#ifndef RMW_DDS_COMMON__CONTEXT_HPP_
#define RMW_DDS_COMMON__CONTEXT_HPP_

#include <atomic>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

#include "rmw/types.h"
#include "rmw_dds_common/graph_cache.hpp"
#include "rmw_dds_common/visibility_control.h"

namespace rmw_dds_common
{

/// The state of an RMW for one participant. The members and their order are stock's.
struct Context
{
  /// The participant's GID.
  rmw_gid_t gid;
  /// The publisher and the subscription of ros_discovery_info.
  rmw_publisher_t * pub;
  rmw_subscription_t * sub;
  GraphCache graph_cache;
#ifndef RDC_SINCE_JAZZY
  /// For the RMW to hold from a local change until it has published it.
  std::mutex node_update_mutex;
#endif
  /// The RMW's thread that takes announcements, its run flag, and its guard condition.
  std::thread listener_thread;
  std::atomic_bool thread_is_running;
  rmw_guard_condition_t * listener_thread_gc;
  /// For the RMW to trigger when the graph changes.
  rmw_guard_condition_t * graph_guard_condition;

#ifdef RDC_SINCE_JAZZY
  /// Sends `msg`, a msg::ParticipantEntitiesInfo that is valid until the callback returns.
  /// With pacing it is also called from a timer thread, but never twice at once, and never while
  /// the participant has no node. Replacing or destroying it discards deferred changes.
  using publish_callback_t =
    std::function<rmw_ret_t(const rmw_publisher_t * pub, const void * msg)>;
  publish_callback_t publish_callback;

  // Each method changes the graph and publishes the participant's announcement. It returns
  // RMW_RET_ERROR if the participant or the node is unknown, or if publishing fails. An addition is
  // then rolled back; a removal is not. With pacing, the endpoint changes of a long burst are
  // published together within 100 ms, and such a send is retried if it fails. They are thread-safe.

  RMW_DDS_COMMON_PUBLIC rmw_ret_t add_node_graph(
    const std::string & name, const std::string & namespace_);
  RMW_DDS_COMMON_PUBLIC rmw_ret_t remove_node_graph(
    const std::string & name, const std::string & namespace_);

  RMW_DDS_COMMON_PUBLIC rmw_ret_t add_subscriber_graph(
    const rmw_gid_t & subscription_gid, const std::string & name, const std::string & namespace_);
  RMW_DDS_COMMON_PUBLIC rmw_ret_t remove_subscriber_graph(
    const rmw_gid_t & subscription_gid, const std::string & name, const std::string & namespace_);

  RMW_DDS_COMMON_PUBLIC rmw_ret_t add_publisher_graph(
    const rmw_gid_t & publisher_gid, const std::string & name, const std::string & namespace_);
  RMW_DDS_COMMON_PUBLIC rmw_ret_t remove_publisher_graph(
    const rmw_gid_t & publisher_gid, const std::string & name, const std::string & namespace_);

  RMW_DDS_COMMON_PUBLIC rmw_ret_t add_client_graph(
    const rmw_gid_t & request_publisher_gid, const rmw_gid_t & response_subscriber_gid,
    const std::string & name, const std::string & namespace_);
  RMW_DDS_COMMON_PUBLIC rmw_ret_t remove_client_graph(
    const rmw_gid_t & request_publisher_gid, const rmw_gid_t & response_subscriber_gid,
    const std::string & name, const std::string & namespace_);

  RMW_DDS_COMMON_PUBLIC rmw_ret_t add_service_graph(
    const rmw_gid_t & request_subscriber_gid, const rmw_gid_t & response_publisher_gid,
    const std::string & name, const std::string & namespace_);
  RMW_DDS_COMMON_PUBLIC rmw_ret_t remove_service_graph(
    const rmw_gid_t & request_subscriber_gid, const rmw_gid_t & response_publisher_gid,
    const std::string & name, const std::string & namespace_);

private:
  std::mutex node_update_mutex;
#endif
};

}  // namespace rmw_dds_common

#endif  // RMW_DDS_COMMON__CONTEXT_HPP_
