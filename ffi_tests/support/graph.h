// Functions that populate the fixture's cache and format query results as one line of text.
#ifndef SUPPORT__GRAPH_H_
#define SUPPORT__GRAPH_H_

#include "fixture.h"

// Builds a GID from an integer ID. IDs below 256 differ only in the last byte, for any GID size.
#define GID(id) (&(const rmw_gid_t){.data = {(id) >> 8, [RMW_GID_STORAGE_SIZE - 1] = (id) & 255}})
// The text form of such a GID, without its last byte.
#if RMW_GID_STORAGE_SIZE == 24
#define GID_TEXT_PREFIX "0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0."
#else
#define GID_TEXT_PREFIX "0.0.0.0.0.0.0.0.0.0.0.0.0.0.0."
#endif
#define HASH(byte) (&(const rosidl_type_hash_t){1, {byte}})

#define STRING_TYPE "std_msgs::msg::dds_::String_"
#define BOOL_TYPE "std_msgs::msg::dds_::Bool_"
#define REQUEST_TYPE "std_srvs::srv::dds_::Empty_Request_"
#define RESPONSE_TYPE "std_srvs::srv::dds_::Empty_Response_"

#define ENDPOINT(kind, gid, participant, topic, type) \
  ((rdc_endpoint_t){ \
    kind, GID(gid), GID(participant), STR(topic), STR(type), &rmw_qos_profile_default, NULL, NULL})
// Every node is in the namespace /ns.
#define UPDATE(action, entity, node, writer, reader) \
  ((rdc_update_t){action, RDC_ENTITY_ ## entity, STR(node), STR("/ns"), GID(writer), GID(reader)})
#define NODE_UPDATE(action, node) UPDATE(action, NODE, node, 0, 0)

// A node to announce. Each list of GIDs ends at its first zero.
typedef struct node_s
{
  const char * name;
  int writers[4];
  int readers[4];
} node_t;

#define ANNOUNCE(participant, ...) \
  announce_participant( \
    participant, (node_t[]){__VA_ARGS__}, ARRAY_LENGTH(((node_t[]){__VA_ARGS__})))

// These assert success. The discovery calls store their effect in `outputs.effect`.
void add_participant(int participant);
void remove_participant(int participant);
void announce_participant(int participant, const node_t * nodes, size_t node_count);
void add_endpoint(rmw_endpoint_type_t kind, int gid, int participant, const char * topic);
void remove_endpoint(rmw_endpoint_type_t kind, int gid);
void apply_update(int participant, rdc_update_t update);

// Initializes `context` with the enclave "/" and no security, using `outputs.options`.
void init_default_context(rdc_context_t * context);
// A publish function that fails the test.
rmw_ret_t fail_on_publish(void * state, const rdc_announcement_t * announcement);

// Participant 1 has a talker that serves /reset, and 2 a listener that is its client. The talker
// also writes a non-ROS topic. /chatter has writer 11 and reader 21.
void add_talker_and_listener(void);

// The functions below share one text buffer. Each result is valid until the next call.
void clear_text(void);
__attribute__((format(printf, 1, 2))) const char * append_text(const char * format, ...);
int get_gid_id(const uint8_t * gid);
// Returns text such as "talker w11 r12;listener;".
const char * append_announcement(const rdc_announcement_t * announcement);
// Frees `outputs.names_and_types`, and returns it as "<name>=<type>,<type>;" for each name.
const char * take_names_and_types(void);
const char * format_topics(const rdc_filter_t * filter);
const char * format_node_topics(
  const char * node, rmw_endpoint_type_t kind, const rdc_filter_t * filter);
// Returns text such as "talker;listener;".
const char * format_nodes(void);
// Returns text such as "11=/ns/talker;".
const char * format_endpoints(rmw_endpoint_type_t kind, const char * topic);
size_t count_endpoints(rmw_endpoint_type_t kind, const char * topic);
size_t count_nodes(const rdc_graph_cache_t * graph);

#endif  // SUPPORT__GRAPH_H_
