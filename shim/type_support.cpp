#include "rmw_dds_common/type_support.hpp"

#include "bridge.hpp"

namespace rmw_dds_common
{
namespace
{

using Kind = TypeSupportHandle::Kind;

static_assert(
  Kind{RDC_TYPE_SUPPORT_INVALID} == Kind::Invalid && Kind{RDC_TYPE_SUPPORT_C} == Kind::C &&
  Kind{RDC_TYPE_SUPPORT_CPP} == Kind::Cpp);

TypeSupportHandle to_cpp_handle(rdc_type_support_t abi_handle)
{
  return {static_cast<Kind>(abi_handle.kind), abi_handle.members};
}

}  // namespace

TypeSupportHandle get_type_support(const rosidl_message_type_support_t * handle)
{
  rdc_type_support_t abi_handle{};
  if (handle != nullptr) {
    detail::throw_on_error(rdc_get_type_support(handle, &abi_handle));
  }
  return to_cpp_handle(abi_handle);
}

bool get_service_type_support(
  const rosidl_service_type_support_t * handle, TypeSupportHandle & request,
  TypeSupportHandle & response)
{
  rdc_type_support_t abi_handles[2]{};
  if (handle != nullptr) {
    detail::throw_on_error(rdc_get_service_type_support(handle, &abi_handles[0], &abi_handles[1]));
  }
  request = to_cpp_handle(abi_handles[0]);
  response = to_cpp_handle(abi_handles[1]);
  return request.valid();
}

std::string dds_type_name(const TypeSupportHandle & handle)
{
  const rdc_type_support_t type_support{
    static_cast<rdc_type_support_kind_t>(handle.kind), handle.members};
  return detail::make_string(rdc_dds_type_name, &type_support);
}

}  // namespace rmw_dds_common
