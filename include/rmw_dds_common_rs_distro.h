// Feature macros for each ROS 2 distro, detected from the rmw headers in use. The C ABI, the C++
// headers and the Rust build all include this file.
#ifndef RMW_DDS_COMMON_RS_DISTRO_H_
#define RMW_DDS_COMMON_RS_DISTRO_H_

#include "rmw/init_options.h"
#include "rmw/names_and_types.h"
#include "rmw/qos_policy_kind.h"
#include "rmw/qos_profiles.h"
#include "rmw/topic_endpoint_info_array.h"
#include "rmw/types.h"
#include "rosidl_runtime_c/message_type_support_struct.h"
#include "rosidl_runtime_c/service_type_support_struct.h"

// Jazzy and later: type hashes, best-available QoS, Context's methods, PKCS#11, discovery options.
// RDC_CHECK_HUMBLE_SURFACE lets a test compile Humble's variant against a later rmw.
#if RMW_GID_STORAGE_SIZE != 24 && !defined(RDC_CHECK_HUMBLE_SURFACE)
#define RDC_SINCE_JAZZY 1
#endif

// Lyrical: service type hashes, and client and server info by service.
#if defined(RDC_SINCE_JAZZY) && __has_include("rmw/service_endpoint_info_array.h")
#define RDC_SINCE_LYRICAL 1
#include "rmw/service_endpoint_info_array.h"
#endif

// Humble has no type hashes. There the type stays incomplete, and pointers to it are null.
typedef struct rosidl_type_hash_s rosidl_type_hash_t;

#endif  // RMW_DDS_COMMON_RS_DISTRO_H_
