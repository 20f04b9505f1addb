#include "entities.h"

#include <stdio.h>
#include <string.h>

#include "check.h"
#include "discovery.h"
#include "messages.h"

typedef rmw_ret_t (* mangle_function_t)(rdc_string_t, const rcutils_allocator_t *, rdc_text_t *);

// How ROS names one of the DDS topics of an entity, and that topic's type.
typedef struct
{
  mangle_function_t mangle_name;
  const char * default_type;
  const char * type_suffix;
} channel_t;

static const channel_t TOPIC_CHANNEL = {rdc_dds_topic_name, "std_msgs/msg/String", "_"};
static const channel_t REQUEST_CHANNEL =
  {rdc_dds_request_topic_name, "std_srvs/srv/Empty", "_Request_"};
static const channel_t REPLY_CHANNEL =
  {rdc_dds_reply_topic_name, "std_srvs/srv/Empty", "_Response_"};

static const struct { const channel_t * writer_channel, * reader_channel; } CHANNELS[] = {
  [RDC_ENTITY_PUBLISHER] = {&TOPIC_CHANNEL, NULL},
  [RDC_ENTITY_SUBSCRIPTION] = {NULL, &TOPIC_CHANNEL},
  [RDC_ENTITY_CLIENT] = {&REQUEST_CHANNEL, &REPLY_CHANNEL},
  [RDC_ENTITY_SERVICE] = {&REPLY_CHANNEL, &REQUEST_CHANNEL},
};

static void apply_update(
  const participant_t * participant, const char * node_name, rdc_update_t update)
{
  if (node_name[0] != '/') {
    exit_with_error("the name of a node must start with a slash");
  }
  const char * slash = strrchr(node_name, '/');
  update.node_namespace =
    (rdc_string_t) {node_name, slash == node_name ? 1 : (size_t)(slash - node_name)};
  update.node_name = rdc_str(slash + 1);
  check_rmw(rdc_context_update(&participant->context, &update));
}

void update_node(const participant_t * participant, rdc_action_t action, const char * node_name)
{
  apply_update(
    participant, node_name, (rdc_update_t) {.action = action, .entity = RDC_ENTITY_NODE});
}

// An RMW has the type support, and gets this name from rdc_dds_type_name.
static void write_type_name(
  char * output, size_t size, const char * type, const channel_t * channel)
{
  char package[128], kind[128], name[128];
  int end_offset = 0;
  int field_count = sscanf(type, "%127[^/]/%127[^/]/%127[^/]%n", package, kind, name, &end_offset);
  if (field_count != 3 || type[end_offset]) {
    exit_with_error("a type must have three parts, as std_msgs/msg/String has");
  }
  snprintf(output, size, "%s::%s::dds_::%s%s", package, kind, name, channel->type_suffix);
}

static dds_entity_t create_topic(
  dds_entity_t participant, const char * name, const channel_t * channel,
  const endpoint_options_t * options)
{
  char type_name[512];
  write_type_name(
    type_name, sizeof type_name, options->type ? options->type : channel->default_type, channel);
  dds_topic_descriptor_t descriptor = options->is_keyed ? KeyedPlaceholder_desc : Placeholder_desc;
  descriptor.m_typename = type_name;

  rcutils_allocator_t allocator = rcutils_get_default_allocator();
  rdc_text_t dds_name = {0};
  // A name with no leading slash is a DDS name, as with avoid_ros_namespace_conventions.
  if (name[0] == '/') {
    check_rmw(channel->mangle_name(rdc_str(name), &allocator, &dds_name));
    name = dds_name.data;
  }
  dds_entity_t topic = dds_create_topic(participant, &descriptor, name, NULL, NULL);
  check_rmw(rdc_text_fini(&dds_name));
  return check_dds(topic, "create a topic");
}

static void set_type_hash(dds_qos_t * qos, const char * hash_text)
{
#ifdef RDC_SINCE_JAZZY
  rcutils_allocator_t allocator = rcutils_get_default_allocator();
  rosidl_type_hash_t hash;
  rdc_text_t user_data = {0};
  check_rmw(rosidl_parse_type_hash_string(hash_text, &hash));
  check_rmw(rdc_encode_type_hash_for_user_data(&hash, &allocator, &user_data));
  dds_qset_userdata(qos, user_data.data, user_data.size);
  check_rmw(rdc_text_fini(&user_data));
#else
  (void)qos;
  (void)hash_text;
  exit_with_error("Humble has no type hashes");
#endif
}

static dds_qos_t * create_qos(const endpoint_options_t * options)
{
  dds_qos_t * qos = dds_create_qos();
  dds_qset_history(qos, DDS_HISTORY_KEEP_LAST, 10);
  dds_qset_reliability(
    qos, options->is_best_effort ? DDS_RELIABILITY_BEST_EFFORT : DDS_RELIABILITY_RELIABLE,
    DDS_INFINITY);
  dds_qset_durability(
    qos, options->is_transient_local ? DDS_DURABILITY_TRANSIENT_LOCAL : DDS_DURABILITY_VOLATILE);
  if (options->type_hash) {
    set_type_hash(qos, options->type_hash);
  }
  return qos;
}

dds_entity_t create_entity(
  const participant_t * participant, const char * node_name, rdc_entity_t entity,
  const char * name, const endpoint_options_t * options)
{
  rdc_update_t update = {.action = RDC_ADD, .entity = entity};
  dds_entity_t handle = participant->handle, endpoint = 0;
  dds_qos_t * qos = create_qos(options);
  rmw_gid_t writer_gid, reader_gid;
  if (CHANNELS[entity].writer_channel) {
    dds_entity_t topic = create_topic(handle, name, CHANNELS[entity].writer_channel, options);
    endpoint = check_dds(dds_create_writer(handle, topic, qos, NULL), "create a writer");
    writer_gid = get_entity_gid(endpoint);
    update.writer = &writer_gid;
  }
  if (CHANNELS[entity].reader_channel) {
    dds_entity_t topic = create_topic(handle, name, CHANNELS[entity].reader_channel, options);
    endpoint = check_dds(dds_create_reader(handle, topic, qos, NULL), "create a reader");
    reader_gid = get_entity_gid(endpoint);
    update.reader = &reader_gid;
  }
  dds_delete_qos(qos);
  if (node_name) {
    apply_update(participant, node_name, update);
  }
  return endpoint;
}
