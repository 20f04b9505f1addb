#include "rmw_dds_common/security.hpp"

#include <string>

#include "bridge.hpp"
#include "rcutils/logging_macros.h"

namespace rmw_dds_common
{
namespace
{

using UrisByAttribute = std::unordered_map<std::string, std::string>;

bool find_enclave_files(
  bool supports_pkcs11, const std::string & prefix, const std::string & secure_root,
  UrisByAttribute & result)
{
  const rcutils_allocator_t allocator = rcutils_get_default_allocator();
  rdc_security_files_t files{};
  rdc_text_t reason{};
  const detail::FiniGuard<rdc_security_files_t> files_guard(&files, rdc_security_files_fini);
  const detail::FiniGuard<rdc_text_t> reason_guard(&reason, rdc_text_fini);
  const rmw_ret_t status = rdc_security_files_find_or_make_unusable(
    detail::borrow_string(secure_root), detail::borrow_string(prefix), supports_pkcs11,
    &allocator, &files, &reason);
  if (status == RDC_RET_FILE_ABSENT) {
    const std::string message = detail::take_error();
    RCUTILS_LOG_WARN_NAMED("rmw_dds_common", "%s", message.c_str());
    result.clear();
    return false;
  }
  detail::throw_on_error(status);
  if (reason.data != nullptr) {
    RCUTILS_LOG_ERROR_NAMED("rmw_dds_common", "%s; DDS will fail to start", reason.data);
  }
  for (size_t i = 0; i < files.size; ++i) {
    result[files.files[i].attribute].assign(files.files[i].uri.data, files.files[i].uri.size);
  }
  return true;
}

}  // namespace

bool get_security_files(
  const std::string & prefix, const std::string & secure_root, UrisByAttribute & result)
{
  return find_enclave_files(false, prefix, secure_root, result);
}

#ifdef RDC_SINCE_JAZZY
bool get_security_files(
  bool supports_pkcs11, const std::string & prefix, const std::string & secure_root,
  UrisByAttribute & result)
{
  return find_enclave_files(supports_pkcs11, prefix, secure_root, result);
}
#endif

}  // namespace rmw_dds_common
