#ifndef RMW_DDS_COMMON__SECURITY_HPP_
#define RMW_DDS_COMMON__SECURITY_HPP_

#include <string>
#include <unordered_map>

#include "rmw_dds_common/visibility_control.h"
#include "rmw_dds_common_rs_distro.h"

namespace rmw_dds_common
{

/// Finds the files of the enclave in the directory `secure_root`, with `prefix` before each path.
/**
 * The keys are IDENTITY_CA, CERTIFICATE, PRIVATE_KEY, PERMISSIONS_CA, GOVERNANCE, PERMISSIONS and,
 * if the enclave has one, CRL.
 *
 * If a file exists but cannot be used, it logs the file and the cause, and returns true with every
 * key naming a path that cannot exist. DDS then fails to start, and never uses plaintext.
 *
 * \return false, with `result` cleared and a line in the log, if a required file is absent.
 */
RMW_DDS_COMMON_PUBLIC bool get_security_files(
  const std::string & prefix, const std::string & secure_root,
  std::unordered_map<std::string, std::string> & result);

#ifdef RDC_SINCE_JAZZY
/// An overload: with `supports_pkcs11`, the URI in a `.p11` file replaces the `.pem`.
RMW_DDS_COMMON_PUBLIC bool get_security_files(
  bool supports_pkcs11, const std::string & prefix, const std::string & secure_root,
  std::unordered_map<std::string, std::string> & result);
#endif

}  // namespace rmw_dds_common

#endif  // RMW_DDS_COMMON__SECURITY_HPP_
