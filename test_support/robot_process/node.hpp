// The nodes of the robot, created through the rmw interface.

#ifndef NODE_HPP_
#define NODE_HPP_

#include <functional>
#include <string>
#include <vector>

#include "rmw/rmw.h"

#include "query_results.hpp"

namespace bench
{

constexpr char kRobotNamespace[] = "/robot";
/// The DDS endpoints of a node with its topics and default endpoints.
constexpr size_t kWritersPerNode = 13, kReadersPerNode = 12;
constexpr size_t kServicesPerNode = 7;

/// Returns the result of an rmw_create_* call, or throws if it is null.
template<typename T>
T * check_handle(T * handle)
{
  check_ok(handle ? RMW_RET_OK : RMW_RET_ERROR);
  return handle;
}

class Node : NonCopyable
{
public:
  Node(rmw_context_t * context, const std::string & name, const char * namespace_);
  ~Node() {check_ok(rmw_destroy_node(node_));}

  rmw_node_t * get_handle() const {return node_;}

  /// Adds the 17 endpoints of an rclcpp node, in its order: /rosout, 7 services, and
  /// both ends of /parameter_events. `last_endpoint_hook` runs before the last one is created.
  void add_default_endpoints(const std::function<void()> & last_endpoint_hook);

  /// Adds 4 publishers, and 4 subscriptions to other nodes with an index below `robot_node_count`.
  void add_topics(size_t node_index, size_t robot_node_count);

  /// Call this before the node is destroyed.
  void remove_endpoints();

private:
  template<typename Service>
  void add_service(const std::string & name);
  template<typename Message>
  void add_publisher(const std::string & topic, const rmw_qos_profile_t & qos);
  template<typename Message>
  void add_subscription(const std::string & topic, const rmw_qos_profile_t & qos);

  rmw_node_t * node_;
  std::vector<std::function<rmw_ret_t()>> destructors_;
};

inline std::string format_node_name(size_t index) {return "node_" + std::to_string(index);}

std::string format_output_topic(size_t node_index, size_t topic_index);

}  // namespace bench

#endif  // NODE_HPP_
