// The equivalent of rmw_create_node, rmw_create_publisher and related functions.
#ifndef ENTITIES_H_
#define ENTITIES_H_

#include "participant.h"

typedef struct
{
  // Such as std_msgs/msg/String, or std_srvs/srv/Empty. Null selects one of these two.
  const char * type;
  // RIHS01_..., or null to send none.
  const char * type_hash;
  bool is_best_effort;
  bool is_transient_local;
  bool is_keyed;
} endpoint_options_t;

// Adds or removes the node `node_name`, such as /robot/camera, and announces the change.
void update_node(const participant_t * participant, rdc_action_t action, const char * node_name);

// Creates the DDS endpoints of a publisher, subscription, client or service, and announces them as
// the node's, unless `node_name` is null. Returns the reader if there is one, otherwise the writer.
dds_entity_t create_entity(
  const participant_t * participant, const char * node_name, rdc_entity_t entity,
  const char * name, const endpoint_options_t * options);

#endif  // ENTITIES_H_
