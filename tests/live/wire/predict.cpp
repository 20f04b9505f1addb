// Creates publishers and services on the live RMW, and prints the DDS names expected for each:
// `<interface> <DDS topic> <DDS type>`, then an empty line. They exist until end of input.
#include <iostream>
#include <limits>
#include <string>

#include "rmw_dds_common/names.hpp"
#include "rmw_dds_common/type_support.hpp"
#include "rmw_dds_common_rs.h"
#include "std_msgs/msg/u_int8_multi_array.h"
#include "std_msgs/msg/u_int8_multi_array.hpp"
#include "std_srvs/srv/empty.h"
#include "std_srvs/srv/empty.hpp"
#include "support.hpp"

namespace
{

namespace common = rmw_dds_common;

template<typename Function, typename Argument>
std::string call_converter(Function function, Argument argument)
{
  rcutils_allocator_t allocator = rcutils_get_default_allocator();
  rdc_text_t text{};
  REQUIRE(function(argument, &allocator, &text) == RMW_RET_OK);
  std::string result(text.data, text.size);
  REQUIRE(rdc_text_fini(&text) == RMW_RET_OK);
  return result;
}

void print_c_names(
  decltype(rdc_dds_topic_name) mangle_name, const char * name, rdc_type_support_t type)
{
  std::cout << "c " << call_converter(mangle_name, rdc_str(name)) << ' ' <<
    call_converter(rdc_dds_type_name, &type) << '\n';
}

void print_cpp_names(const std::string & topic, const common::TypeSupportHandle & type)
{
  std::cout << "cpp " << topic << ' ' << common::dds_type_name(type) << '\n';
}

void add_publisher(
  const rmw_node_t * node, const char * name, const rosidl_message_type_support_t * handle)
{
  rdc_type_support_t type{};
  REQUIRE(rdc_get_type_support(handle, &type) == RMW_RET_OK);
  print_c_names(rdc_dds_topic_name, name, type);
  print_cpp_names(common::dds_topic_name(name), common::get_type_support(handle));

  rmw_publisher_options_t options = rmw_get_default_publisher_options();
  REQUIRE(rmw_create_publisher(node, handle, name, &rmw_qos_profile_default, &options));
}

void add_service(
  const rmw_node_t * node, const char * name, const rosidl_service_type_support_t * handle)
{
  rdc_type_support_t c_request{}, c_response{};
  REQUIRE(rdc_get_service_type_support(handle, &c_request, &c_response) == RMW_RET_OK);
  print_c_names(rdc_dds_request_topic_name, name, c_request);
  print_c_names(rdc_dds_reply_topic_name, name, c_response);

  common::TypeSupportHandle request, response;
  REQUIRE(common::get_service_type_support(handle, request, response));
  print_cpp_names(common::dds_request_topic_name(name), request);
  print_cpp_names(common::dds_reply_topic_name(name), response);

  REQUIRE(rmw_create_service(node, handle, name, &rmw_qos_profile_services_default));
}

}  // namespace

int main()
{
  rmw_context_t context = rmw_get_zero_initialized_context();
  rmw_node_t * node = create_local_node(&context, "predict");

  add_publisher(node, "/wire_c", C_MESSAGE(String));
  add_publisher(node, "/wire_cpp", CPP_MESSAGE(String));
  add_publisher(node, "/rt/wire/c", C_MESSAGE(UInt8MultiArray));
  add_publisher(node, "/rq/wire/cppRequest", CPP_MESSAGE(UInt8MultiArray));
  add_service(node, "/wire_c", C_SERVICE(SetBool));
  add_service(node, "/wire_cpp", CPP_SERVICE(SetBool));
  add_service(node, "/rr/wire/cReply", C_SERVICE(Empty));
  add_service(node, "/a/wire/cppRequest", CPP_SERVICE(Empty));
  std::cout << std::endl;

  std::cin.ignore(std::numeric_limits<std::streamsize>::max());
  // Peers remove the participant when its last node is destroyed.
  REQUIRE(rmw_destroy_node(node) == RMW_RET_OK);
  REQUIRE(rmw_shutdown(&context) == RMW_RET_OK);
}
