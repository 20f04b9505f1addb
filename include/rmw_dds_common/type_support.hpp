#ifndef RMW_DDS_COMMON__TYPE_SUPPORT_HPP_
#define RMW_DDS_COMMON__TYPE_SUPPORT_HPP_

#include <string>

#include "rmw_dds_common/visibility_control.h"
#include "rosidl_runtime_c/message_type_support_struct.h"
#include "rosidl_runtime_c/service_type_support_struct.h"
#include "rosidl_typesupport_introspection_c/message_introspection.h"
#include "rosidl_typesupport_introspection_c/service_introspection.h"
#include "rosidl_typesupport_introspection_cpp/message_introspection.hpp"
#include "rosidl_typesupport_introspection_cpp/service_introspection.hpp"

namespace rmw_dds_common
{

using MemberC = rosidl_typesupport_introspection_c__MessageMember;
using MemberCpp = rosidl_typesupport_introspection_cpp::MessageMember;
using MembersC = rosidl_typesupport_introspection_c__MessageMembers;
using MembersCpp = rosidl_typesupport_introspection_cpp::MessageMembers;
using ServiceMembersC = rosidl_typesupport_introspection_c__ServiceMembers;
using ServiceMembersCpp = rosidl_typesupport_introspection_cpp::ServiceMembers;

/// The introspection data of a message type, from either backend. The data is static.
struct TypeSupportHandle
{
  enum class Kind { Invalid, C, Cpp };

  Kind kind = Kind::Invalid;
  const void * members = nullptr;

  bool valid() const {return kind != Kind::Invalid && members != nullptr;}

  /// The members, or null if they are of the other backend.
  const MembersC * c() const
  {
    return kind == Kind::C ? static_cast<const MembersC *>(members) : nullptr;
  }
  const MembersCpp * cpp() const
  {
    return kind == Kind::Cpp ? static_cast<const MembersCpp *>(members) : nullptr;
  }
};

/// Resolves a message's handle, trying C++ introspection and then C.
/** The result is invalid if `handle` is null or neither has the type. No error state is set. */
RMW_DDS_COMMON_PUBLIC TypeSupportHandle get_type_support(
  const rosidl_message_type_support_t * handle);

/// Resolves `request` and `response`. If either is missing, both are invalid and it returns false.
RMW_DDS_COMMON_PUBLIC bool get_service_type_support(
  const rosidl_service_type_support_t * handle, TypeSupportHandle & request,
  TypeSupportHandle & response);

/// The DDS name, such as "std_msgs::msg::dds_::String_", or "_TYPE_NAME_UNKNOWN_" if invalid.
RMW_DDS_COMMON_PUBLIC std::string dds_type_name(const TypeSupportHandle & type_support);

}  // namespace rmw_dds_common

#endif  // RMW_DDS_COMMON__TYPE_SUPPORT_HPP_
