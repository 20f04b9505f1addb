#include "discovery.h"

#include <string.h>

#include "announcement.h"
#include "check.h"
#include "qos.h"

// Applies the samples of one DDS topic to the cache.
typedef struct
{
  const char * name;
  rmw_ret_t (* apply_sample)(const void * sample, const dds_sample_info_t * info);
} sample_handler_t;

// `graph` and `local_gid` are set before the first reader exists.
static const rdc_graph_cache_t * graph;
static rmw_gid_t local_gid;

// A GUID has 16 bytes. Humble pads it with zeros to 24.
static rmw_gid_t convert_guid_to_gid(const dds_guid_t * guid)
{
  rmw_gid_t gid = {0};
  memcpy(gid.data, guid->v, sizeof guid->v);
  return gid;
}

rmw_gid_t get_entity_gid(dds_entity_t entity)
{
  dds_guid_t guid;
  check_dds(dds_get_guid(entity, &guid), "get a GUID");
  return convert_guid_to_gid(&guid);
}

static rmw_ret_t apply_participant(const void * sample, const dds_sample_info_t * info)
{
  const dds_builtintopic_participant_t * participant = sample;
  rmw_gid_t gid = convert_guid_to_gid(&participant->key);
  if (info->instance_state != DDS_IST_ALIVE) {
    return rdc_graph_cache_remove_participant(graph, &gid, NULL);
  }
  void * user_data = NULL;
  size_t user_data_size = 0;
  dds_qget_userdata(participant->qos, &user_data, &user_data_size);
  rdc_string_t enclave;
  rmw_ret_t result = rdc_parse_enclave_from_user_data(user_data, user_data_size, &enclave);
  if (result == RMW_RET_OK) {
    result = rdc_graph_cache_add_participant(graph, &gid, enclave, NULL);
  }
  dds_free(user_data);
  // A participant with no enclave is not a ROS participant.
  return result == RMW_RET_UNSUPPORTED ? RMW_RET_OK : result;
}

static rmw_ret_t add_endpoint_with_hashes(rdc_endpoint_t endpoint, const dds_qos_t * qos)
{
#ifdef RDC_SINCE_JAZZY
  void * user_data = NULL;
  size_t user_data_size = 0;
  dds_qget_userdata(qos, &user_data, &user_data_size);
  rosidl_type_hash_t hash, service_hash;
  if (rdc_parse_type_hash_from_user_data(user_data, user_data_size, &hash) == RMW_RET_OK) {
    endpoint.type_hash = &hash;
  }
  // A malformed hash causes a warning, but the endpoint is still added.
  rdc_report_error(rdc_str("type hash"));
  if (rdc_parse_service_type_hash_from_user_data(
      user_data, user_data_size, &service_hash) == RMW_RET_OK)
  {
    endpoint.service_type_hash = &service_hash;
  }
  rdc_report_error(rdc_str("service type hash"));
  dds_free(user_data);
#else
  (void)qos;
#endif
  return rdc_graph_cache_add_endpoint(graph, &endpoint, NULL);
}

static rmw_ret_t apply_endpoint(
  rmw_endpoint_type_t kind, const dds_builtintopic_endpoint_t * sample,
  const dds_sample_info_t * info)
{
  rmw_gid_t gid = convert_guid_to_gid(&sample->key);
  if (info->instance_state != DDS_IST_ALIVE) {
    return rdc_graph_cache_remove_endpoint(graph, kind, &gid, NULL);
  }
  rmw_gid_t participant = convert_guid_to_gid(&sample->participant_key);
  rmw_qos_profile_t qos = convert_qos_to_rmw(sample->qos);
  rdc_endpoint_t endpoint = {
    .kind = kind,
    .gid = &gid,
    .participant = &participant,
    .topic = rdc_str(sample->topic_name),
    .type_name = rdc_str(sample->type_name),
    .qos = &qos,
  };
  return add_endpoint_with_hashes(endpoint, sample->qos);
}

static rmw_ret_t apply_writer(const void * sample, const dds_sample_info_t * info)
{
  return apply_endpoint(RMW_ENDPOINT_PUBLISHER, sample, info);
}

static rmw_ret_t apply_reader(const void * sample, const dds_sample_info_t * info)
{
  return apply_endpoint(RMW_ENDPOINT_SUBSCRIPTION, sample, info);
}

static rmw_ret_t apply_announcement(const void * sample, const dds_sample_info_t * info)
{
  // A sample with no data only reports that the last writer was deleted.
  return info->valid_data ? announcement_receive(graph, &local_gid, sample) : RMW_RET_OK;
}

static void on_data_available(dds_entity_t reader, void * state)
{
  const sample_handler_t * handler = state;
  dds_sample_info_t info;
  for (void * sample = NULL; dds_take(reader, &sample, &info, 1, 1) == 1; sample = NULL) {
    if (handler->apply_sample(sample, &info) != RMW_RET_OK) {
      rdc_report_error(rdc_str(handler->name));
    }
    dds_return_loan(reader, &sample, 1);
  }
}

static void create_reader(
  dds_entity_t participant, dds_entity_t topic, const dds_qos_t * qos,
  const sample_handler_t * handler)
{
  dds_listener_t * listener = dds_create_listener((void *)handler);
  dds_lset_data_available(listener, on_data_available);
  check_dds(dds_create_reader(participant, topic, qos, listener), "create a reader");
  dds_delete_listener(listener);
}

void discovery_start(
  dds_entity_t participant, dds_entity_t announcement_topic, const rdc_graph_cache_t * cache)
{
  static const sample_handler_t participant_handler = {"participant discovery", apply_participant};
  static const sample_handler_t writer_handler = {"writer discovery", apply_writer};
  static const sample_handler_t reader_handler = {"reader discovery", apply_reader};
  static const sample_handler_t announcement_handler = {"ros_discovery_info", apply_announcement};

  graph = cache;
  local_gid = get_entity_gid(participant);
  create_reader(participant, DDS_BUILTIN_TOPIC_DCPSPARTICIPANT, NULL, &participant_handler);
  create_reader(participant, DDS_BUILTIN_TOPIC_DCPSPUBLICATION, NULL, &writer_handler);
  create_reader(participant, DDS_BUILTIN_TOPIC_DCPSSUBSCRIPTION, NULL, &reader_handler);

  dds_qos_t * qos = announcement_create_qos(RMW_ENDPOINT_SUBSCRIPTION);
  create_reader(participant, announcement_topic, qos, &announcement_handler);
  dds_delete_qos(qos);
}
