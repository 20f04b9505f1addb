// Differences between distros, for every C++ test.

#ifndef SUPPORT__DISTRO_HPP_
#define SUPPORT__DISTRO_HPP_

#include <string>

#include "rmw/types.h"
#include "rmw_dds_common/context.hpp"

// Type hashes, best-available QoS, Context's methods and PKCS#11.
#if RMW_GID_STORAGE_SIZE == 24
#define SINCE_JAZZY 0
#else
#define SINCE_JAZZY 1
#endif

// Service hashes, and client and server info.
#if __has_include("rmw/service_endpoint_info_array.h")
#define SINCE_LYRICAL 1
#else
#define SINCE_LYRICAL 0
#endif

// Kilted has the enclave lookup in only one of its two releases.
#if !SINCE_LYRICAL && __has_include("rmw_dds_common/security.hpp")
#define HAS_ENCLAVES 1
#include "rmw_dds_common/security.hpp"
#else
#define HAS_ENCLAVES 0
#endif

namespace support
{

/// `add_entity`, with no type hash.
inline bool add_endpoint(
  rmw_dds_common::GraphCache & cache, bool is_reader, const rmw_gid_t & gid,
  const std::string & topic, const std::string & type, const rmw_gid_t & participant,
  const rmw_qos_profile_t & qos = {})
{
#if SINCE_JAZZY
  return cache.add_entity(gid, topic, type, rosidl_type_hash_t{}, participant, qos, is_reader);
#else
  return cache.add_entity(gid, topic, type, participant, qos, is_reader);
#endif
}

}  // namespace support

#endif  // SUPPORT__DISTRO_HPP_
