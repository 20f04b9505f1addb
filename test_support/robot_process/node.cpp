#include "node.hpp"

#include "rcl_interfaces/msg/log.hpp"
#include "rcl_interfaces/msg/parameter_event.hpp"
#include "rcl_interfaces/srv/describe_parameters.hpp"
#include "rcl_interfaces/srv/get_parameter_types.hpp"
#include "rcl_interfaces/srv/get_parameters.hpp"
#include "rcl_interfaces/srv/list_parameters.hpp"
#include "rcl_interfaces/srv/set_parameters.hpp"
#include "rcl_interfaces/srv/set_parameters_atomically.hpp"
#include "rmw/qos_profiles.h"
#include "rosidl_typesupport_cpp/message_type_support.hpp"
#include "rosidl_typesupport_cpp/service_type_support.hpp"
#include "std_msgs/msg/string.hpp"
#include "std_srvs/srv/trigger.hpp"

namespace bench
{
namespace
{

constexpr size_t kTopicsPerNode = 4;

std::string format_private_name(const std::string & node_name, const std::string & name)
{
  return std::string(kRobotNamespace) + "/" + node_name + "/" + name;
}

}  // namespace

std::string format_output_topic(size_t node_index, size_t topic_index)
{
  return format_private_name(format_node_name(node_index), "output_" + std::to_string(topic_index));
}

Node::Node(rmw_context_t * context, const std::string & name, const char * namespace_)
: node_(check_handle(rmw_create_node(context, name.c_str(), namespace_))) {}

template<typename Service>
void Node::add_service(const std::string & name)
{
  const auto * type = rosidl_typesupport_cpp::get_service_type_support_handle<Service>();
  const std::string full_name = format_private_name(node_->name, name);
  auto * service = check_handle(
    rmw_create_service(node_, type, full_name.c_str(), &rmw_qos_profile_services_default));
  destructors_.push_back([this, service] {return rmw_destroy_service(node_, service);});
}

template<typename Message>
void Node::add_publisher(const std::string & topic, const rmw_qos_profile_t & qos)
{
  const auto * type = rosidl_typesupport_cpp::get_message_type_support_handle<Message>();
  const rmw_publisher_options_t options = rmw_get_default_publisher_options();
  auto * publisher = check_handle(rmw_create_publisher(node_, type, topic.c_str(), &qos, &options));
  destructors_.push_back([this, publisher] {return rmw_destroy_publisher(node_, publisher);});
}

template<typename Message>
void Node::add_subscription(const std::string & topic, const rmw_qos_profile_t & qos)
{
  const auto * type = rosidl_typesupport_cpp::get_message_type_support_handle<Message>();
  const rmw_subscription_options_t options = rmw_get_default_subscription_options();
  auto * subscription = check_handle(
    rmw_create_subscription(node_, type, topic.c_str(), &qos, &options));
  destructors_.push_back(
    [this, subscription] {return rmw_destroy_subscription(node_, subscription);});
}

void Node::add_default_endpoints(const std::function<void()> & last_endpoint_hook)
{
  namespace msg = rcl_interfaces::msg;
  namespace srv = rcl_interfaces::srv;

  rmw_qos_profile_t log_qos = rmw_qos_profile_default;
  log_qos.durability = RMW_QOS_POLICY_DURABILITY_TRANSIENT_LOCAL;
  add_publisher<msg::Log>("/rosout", log_qos);

  add_service<srv::DescribeParameters>("describe_parameters");
  add_service<srv::GetParameterTypes>("get_parameter_types");
  add_service<srv::GetParameters>("get_parameters");
  add_service<srv::ListParameters>("list_parameters");
  add_service<srv::SetParameters>("set_parameters");
  add_service<srv::SetParametersAtomically>("set_parameters_atomically");

  add_publisher<msg::ParameterEvent>("/parameter_events", rmw_qos_profile_default);
  add_subscription<msg::ParameterEvent>("/parameter_events", rmw_qos_profile_default);
  last_endpoint_hook();
  add_service<std_srvs::srv::Trigger>("get_type_description");
}

void Node::add_topics(size_t node_index, size_t robot_node_count)
{
  using std_msgs::msg::String;
  for (size_t topic_index = 0; topic_index < kTopicsPerNode; ++topic_index) {
    const size_t source_index = (node_index + 1 + 2 * topic_index) % robot_node_count;
    add_publisher<String>(format_output_topic(node_index, topic_index), rmw_qos_profile_default);
    add_subscription<String>(
      format_output_topic(source_index, topic_index), rmw_qos_profile_default);
  }
}

void Node::remove_endpoints()
{
  for (; !destructors_.empty(); destructors_.pop_back()) {
    check_ok(destructors_.back()());
  }
}

}  // namespace bench
