// Updates a graph cache from Cyclone's discovery data.
#ifndef DISCOVERY_H_
#define DISCOVERY_H_

#include "dds/dds.h"
#include "rmw_dds_common_rs.h"

// The GID of a participant, reader or writer of this process.
rmw_gid_t get_entity_gid(dds_entity_t entity);

// Creates the readers that update the cache, which must outlive the participant.
void discovery_start(
  dds_entity_t participant, dds_entity_t announcement_topic, const rdc_graph_cache_t * cache);

#endif  // DISCOVERY_H_
