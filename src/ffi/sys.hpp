// bindgen's input. It is C++ because it includes the C++ introspection structs.
#include "rcutils/error_handling.h"
#include "rmw_dds_common_rs_distro.h"
#include "rosidl_typesupport_introspection_c/service_introspection.h"
#include "rosidl_typesupport_introspection_cpp/service_introspection.hpp"
