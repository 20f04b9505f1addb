// Type support handles and node creation for the programs in this directory.
#ifndef WIRE__SUPPORT_HPP_
#define WIRE__SUPPORT_HPP_

#include <cstdlib>

#include "rcutils/error_handling.h"
#include "rcutils/strdup.h"
#include "rmw/rmw.h"
#include "rmw_dds_common_rs_distro.h"
#include "rosidl_typesupport_cpp/message_type_support.hpp"
#include "rosidl_typesupport_cpp/service_type_support.hpp"
#include "std_msgs/msg/string.h"
#include "std_msgs/msg/string.hpp"
#include "std_srvs/srv/set_bool.h"
#include "std_srvs/srv/set_bool.hpp"
#include "support/require.h"

// The handles that rcl and rclcpp pass to an RMW.
#define C_MESSAGE(name) ROSIDL_GET_MSG_TYPE_SUPPORT(std_msgs, msg, name)
#define C_SERVICE(name) ROSIDL_GET_SRV_TYPE_SUPPORT(std_srvs, srv, name)
#define CPP_MESSAGE(name) \
  rosidl_typesupport_cpp::get_message_type_support_handle<std_msgs::msg::name>()
#define CPP_SERVICE(name) \
  rosidl_typesupport_cpp::get_service_type_support_handle<std_srvs::srv::name>()

// Initializes `context`, and creates a node in it. Only rcl reads the discovery settings from the
// environment, so the options must restrict DDS to this host.
inline rmw_node_t * create_local_node(rmw_context_t * context, const char * name)
{
  rcutils_allocator_t allocator = rcutils_get_default_allocator();
  rmw_init_options_t options = rmw_get_zero_initialized_init_options();
  REQUIRE(rmw_init_options_init(&options, allocator) == RMW_RET_OK);
  options.enclave = rcutils_strdup("/", allocator);
  const char * domain = std::getenv("ROS_DOMAIN_ID");
  options.domain_id = domain ? std::strtoul(domain, nullptr, 10) : 0;
#ifdef RDC_SINCE_JAZZY
  options.discovery_options.automatic_discovery_range = RMW_AUTOMATIC_DISCOVERY_RANGE_LOCALHOST;
#else
  options.localhost_only = RMW_LOCALHOST_ONLY_ENABLED;
#endif
  REQUIRE(rmw_init(&options, context) == RMW_RET_OK);
  rmw_node_t * node = rmw_create_node(context, name, "/");
  REQUIRE(node);
  return node;
}

#endif  // WIRE__SUPPORT_HPP_
