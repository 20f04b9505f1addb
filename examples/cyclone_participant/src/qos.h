#ifndef QOS_H_
#define QOS_H_

#include "dds/dds.h"
#include "rmw/types.h"

// Converts a discovered endpoint's QoS. A value with no rmw equivalent becomes unknown.
rmw_qos_profile_t convert_qos_to_rmw(const dds_qos_t * qos);

#endif  // QOS_H_
