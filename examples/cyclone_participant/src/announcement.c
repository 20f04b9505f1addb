#include "announcement.h"

#include <stdlib.h>
#include <string.h>

#include "check.h"
#include "messages.h"

typedef rmw_dds_common_msg_dds__ParticipantEntitiesInfo_ message_t;
typedef rmw_dds_common_msg_dds__NodeEntitiesInfo_ node_message_t;

_Static_assert(
  sizeof(rmw_dds_common_msg_dds__Gid_) == RMW_GID_STORAGE_SIZE,
  "a sequence of Gid messages must be contiguous GIDs");

dds_entity_t announcement_create_topic(dds_entity_t participant)
{
  dds_entity_t topic = dds_create_topic(
    participant, &rmw_dds_common_msg_dds__ParticipantEntitiesInfo__desc, "ros_discovery_info",
    NULL, NULL);
  return check_dds(topic, "create the topic ros_discovery_info");
}

dds_qos_t * announcement_create_qos(rmw_endpoint_type_t kind)
{
  dds_qos_t * qos = dds_create_qos();
  dds_qset_reliability(qos, DDS_RELIABILITY_RELIABLE, DDS_INFINITY);
  dds_qset_durability(qos, DDS_DURABILITY_TRANSIENT_LOCAL);
  // The topic has no key, so with a shorter history one peer's sample would replace another's.
  if (kind == RMW_ENDPOINT_SUBSCRIPTION) {
    dds_qset_history(qos, DDS_HISTORY_KEEP_ALL, 0);
  }
  return qos;
}

rmw_ret_t announcement_publish(void * writer, const rdc_announcement_t * announcement)
{
  size_t node_count = announcement->node_count;
  node_message_t * nodes = allocate_zeroed(node_count, sizeof *nodes);
  for (size_t i = 0; i < node_count; ++i) {
    const rdc_node_entities_t * node = &announcement->nodes[i];
    nodes[i] = (node_message_t) {
      .node_name = allocate_zeroed(node->node_name.size + 1, 1),
      .node_namespace = allocate_zeroed(node->node_namespace.size + 1, 1),
      .reader_gid_seq = {._buffer = (void *)node->reader_gids, ._length = node->reader_count},
      .writer_gid_seq = {._buffer = (void *)node->writer_gids, ._length = node->writer_count},
    };
    // An rdc_string_t need not end in NUL, and Cyclone's strings must.
    memcpy(nodes[i].node_name, node->node_name.data, node->node_name.size);
    memcpy(nodes[i].node_namespace, node->node_namespace.data, node->node_namespace.size);
  }
  message_t message = {.node_entities_info_seq = {._buffer = nodes, ._length = node_count}};
  memcpy(message.gid.data, announcement->participant.data, RMW_GID_STORAGE_SIZE);
  dds_return_t result = dds_write(*(const dds_entity_t *)writer, &message);
  for (size_t i = 0; i < node_count; ++i) {
    free(nodes[i].node_name);
    free(nodes[i].node_namespace);
  }
  free(nodes);
  return result == DDS_RETCODE_OK ? RMW_RET_OK : RMW_RET_ERROR;
}

rmw_ret_t announcement_receive(
  const rdc_graph_cache_t * cache, const rmw_gid_t * local_gid, const void * sample)
{
  const message_t * message = sample;
  // The cache already has the local nodes, and this sample may be older than they are.
  if (memcmp(message->gid.data, local_gid->data, RMW_GID_STORAGE_SIZE) == 0) {
    return RMW_RET_OK;
  }
  size_t node_count = message->node_entities_info_seq._length;
  rdc_node_entities_t * nodes = allocate_zeroed(node_count, sizeof *nodes);
  for (size_t i = 0; i < node_count; ++i) {
    const node_message_t * node = &message->node_entities_info_seq._buffer[i];
    nodes[i] = (rdc_node_entities_t) {
      .node_name = rdc_str(node->node_name),
      .node_namespace = rdc_str(node->node_namespace),
      .reader_gids = (const uint8_t *)node->reader_gid_seq._buffer,
      .reader_count = node->reader_gid_seq._length,
      .writer_gids = (const uint8_t *)node->writer_gid_seq._buffer,
      .writer_count = node->writer_gid_seq._length,
    };
  }
  rdc_announcement_t announcement = {.nodes = nodes, .node_count = node_count};
  memcpy(announcement.participant.data, message->gid.data, RMW_GID_STORAGE_SIZE);
  rmw_ret_t result = rdc_graph_cache_announce(cache, &announcement, NULL);
  free(nodes);
  return result;
}
