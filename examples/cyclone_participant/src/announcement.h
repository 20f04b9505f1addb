// The topic ros_discovery_info, on which each participant lists its nodes.
#ifndef ANNOUNCEMENT_H_
#define ANNOUNCEMENT_H_

#include "dds/dds.h"
#include "rmw_dds_common_rs.h"

dds_entity_t announcement_create_topic(dds_entity_t participant);

// The QoS of that topic's writer (RMW_ENDPOINT_PUBLISHER) or reader. The caller deletes it.
dds_qos_t * announcement_create_qos(rmw_endpoint_type_t kind);

// An rdc_publish_function_t, whose state points to the topic's writer.
rmw_ret_t announcement_publish(void * writer, const rdc_announcement_t * announcement);

// Applies a sample of that topic to the cache, unless the participant `local_gid` sent it.
rmw_ret_t announcement_receive(
  const rdc_graph_cache_t * cache, const rmw_gid_t * local_gid, const void * sample);

#endif  // ANNOUNCEMENT_H_
