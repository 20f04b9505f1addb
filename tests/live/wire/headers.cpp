// Tests the conversions in names.hpp and type_support.hpp. tests/core tests the rules themselves.
#include <stdexcept>
#include <string>
#include <type_traits>

#include "rmw_dds_common/names.hpp"
#include "rmw_dds_common/type_support.hpp"
#include "support.hpp"

using namespace rmw_dds_common;
using namespace std::string_literals;

namespace
{

static_assert(std::is_same_v<decltype(MembersC::members_), const MemberC *>);
static_assert(std::is_same_v<decltype(MembersCpp::members_), const MemberCpp *>);
static_assert(std::is_same_v<decltype(ServiceMembersC::request_members_), const MembersC *>);
static_assert(std::is_same_v<decltype(ServiceMembersCpp::request_members_), const MembersCpp *>);

void test_each_function_converts_its_kind_of_name()
{
  REQUIRE(dds_topic_name("/a\0\xff"s) == "rt/a\0\xff"s);
  REQUIRE(demangle_ros_topic("rt/a/b") == "/a/b");
  REQUIRE(demangle_ros_service_name("rq/addRequest") == "/add");
  REQUIRE(demangle_ros_type("std_msgs::msg::dds_::String_") == "std_msgs/msg/String");
  REQUIRE(demangle_ros_service_type("a::srv::dds_::B_Request_") == "a/srv/B");
  for (auto demangle_name :
    {demangle_ros_topic, demangle_ros_service_name, demangle_ros_type, demangle_ros_service_type})
  {
    REQUIRE(demangle_name("").empty() && demangle_name("shapes::Square") == "shapes::Square");
  }
}

void test_each_predicate_matches_only_its_topic_kind()
{
  for (std::string topic : {"rt/a", "rq/aRequest", "rr/aReply", "", "rt", "rq/", "rr/aRequest"}) {
    REQUIRE(is_regular_ros_topic(topic) == (topic == "rt/a"));
    REQUIRE(is_ros_service_request_topic(topic) == (topic == "rq/aRequest"));
    REQUIRE(is_ros_service_reply_topic(topic) == (topic == "rr/aReply"));
  }
}

void test_name_over_the_length_limit_throws()
{
  bool has_thrown = false;
  try {
    dds_topic_name(std::string(65537, 'a'));
  } catch (const std::invalid_argument &) {
    has_thrown = true;
  }
  REQUIRE(has_thrown);
}

void test_message_resolves_to_the_members_of_its_language()
{
  TypeSupportHandle c_handle = get_type_support(C_MESSAGE(String));
  REQUIRE(c_handle.valid() && c_handle.kind == TypeSupportHandle::Kind::C && !c_handle.cpp());
  REQUIRE(c_handle.c()->members_[0].name_ == "data"s &&
    c_handle.c()->size_of_ == sizeof(std_msgs__msg__String));

  TypeSupportHandle cpp_handle = get_type_support(CPP_MESSAGE(String));
  REQUIRE(cpp_handle.valid() && cpp_handle.kind == TypeSupportHandle::Kind::Cpp && !cpp_handle.c());
  REQUIRE(cpp_handle.cpp()->size_of_ == sizeof(std_msgs::msg::String));
}

void test_service_resolves_to_its_request_and_response()
{
  TypeSupportHandle request, response;
  REQUIRE(get_service_type_support(C_SERVICE(SetBool), request, response));
  REQUIRE(request.c() && request.c()->message_name_ == "SetBool_Request"s);
  REQUIRE(response.c() && response.c()->message_name_ == "SetBool_Response"s);

  REQUIRE(get_service_type_support(CPP_SERVICE(SetBool), request, response));
  REQUIRE(request.cpp() && request.cpp()->message_name_ == "SetBool_Request"s);
  REQUIRE(response.cpp() && response.cpp()->message_name_ == "SetBool_Response"s);
}

void test_unknown_message_is_invalid()
{
  rosidl_message_type_support_t unknown_support = *C_MESSAGE(String);
  unknown_support.typesupport_identifier = "another_backend";
  for (auto type :
    {TypeSupportHandle{}, get_type_support(nullptr), get_type_support(&unknown_support)}) {
    REQUIRE(!type.valid() && !type.c() && !type.cpp());
    REQUIRE(dds_type_name(type) == "_TYPE_NAME_UNKNOWN_");
  }
}

void test_unknown_service_resets_both_outputs()
{
  rosidl_service_type_support_t unknown_support = *C_SERVICE(SetBool);
  unknown_support.typesupport_identifier = "another_backend";
  for (auto * handle : {&unknown_support, decltype(&unknown_support){nullptr}}) {
    TypeSupportHandle request = get_type_support(C_MESSAGE(String)), response = request;
    REQUIRE(!get_service_type_support(handle, request, response));
    REQUIRE(!request.valid() && !response.valid());
  }
}

}  // namespace

int main()
{
  for (auto run_test : {
      test_each_function_converts_its_kind_of_name,
      test_each_predicate_matches_only_its_topic_kind,
      test_name_over_the_length_limit_throws,
      test_message_resolves_to_the_members_of_its_language,
      test_service_resolves_to_its_request_and_response,
      test_unknown_message_is_invalid,
      test_unknown_service_resets_both_outputs})
  {
    run_test();
    REQUIRE(!rcutils_error_is_set());
  }
}
