// The hidden node through which ros_graph observes a live graph. src/live/abi.rs documents the API.
//
// It is written in C because the layouts of rcl's structs differ between distros. It is a separate
// library, loaded on demand, so that commands that do not use a live graph need no sourced ROS.
#include "hidden_node.h"

#include <string.h>

#include "rcl/error_handling.h"
#include "rcl/init.h"
#include "rcl/node.h"
#include "rmw/rmw.h"
#include "rmw_dds_common_rs.h"

static rcl_context_t context;
static rcl_node_t node;
static rdc_graph_cache_t cache;
static rdc_watch_t watch;
static rdc_text_t json;

// Returns null for RMW_RET_OK. Otherwise returns the error message and resets the error state.
static const char * take_error(rmw_ret_t result)
{
  static rcl_error_string_t message;
  if (result == RMW_RET_OK) {
    return NULL;
  }
  message = rcl_get_error_string();
  rcl_reset_error();
  return message.str;
}

static const char * create_node(const char * name, size_t domain, RosGraphNodeInfo * info)
{
  rcl_init_options_t init_options = rcl_get_zero_initialized_init_options();
  rcl_node_options_t options = rcl_node_get_default_options();
  options.enable_rosout = false;
  const char * error = take_error(rcl_init_options_init(&init_options, options.allocator));
  if (!error && domain != SIZE_MAX) {
    error = take_error(rcl_init_options_set_domain_id(&init_options, domain));
  }
  error = error ? error : take_error(rcl_init(0, NULL, &init_options, &context));
  error = error ? error : take_error(rcl_init_options_fini(&init_options));
  error = error ? error : take_error(rcl_node_init(&node, name, "/", &context, &options));
  error = error ? error : take_error(rcl_node_get_domain_id(&node, &info->domain));
  if (error) {
    return error;
  }
  info->rmw = rmw_get_implementation_identifier();
  rmw_ret_t result = rdc_graph_cache_init_from_node(&cache, rdc_str(name), rdc_str("/"));
  info->has_graph = result == RMW_RET_OK;
  error = take_error(result);
  return result == RMW_RET_NODE_NAME_NON_EXISTENT ? NULL : error;
}

static const char * get_generation(uint64_t * generation)
{
  return take_error(rdc_graph_cache_get_generation(&cache, generation));
}

static const char * get_json(RosGraphBytes * text)
{
  const rcutils_allocator_t allocator = rcutils_get_default_allocator();
  const char * error = take_error(rdc_text_fini(&json));
  error = error ? error : take_error(rdc_graph_cache_to_json(&cache, &allocator, &json));
  *text = (RosGraphBytes) {json.data, json.size};
  return error;
}

static const char * take_event(RosGraphEvent * output, bool * is_taken)
{
  static const uint8_t signs[] = {
    [RDC_CHANGE_ADDED] = '+', [RDC_CHANGE_REMOVED] = '-', [RDC_CHANGE_UPDATED] = '~'};
  static const RosGraphSubject subjects[] = {
    [RDC_SUBJECT_GRAPH] = ROS_GRAPH_SUBJECT_GRAPH,
    [RDC_SUBJECT_PARTICIPANT] = ROS_GRAPH_SUBJECT_PARTICIPANT,
    [RDC_SUBJECT_NODE] = ROS_GRAPH_SUBJECT_NODE,
    [RDC_SUBJECT_ENDPOINT] = ROS_GRAPH_SUBJECT_ENDPOINT,
    [RDC_SUBJECT_CLAIM] = ROS_GRAPH_SUBJECT_CLAIM};
  rdc_event_t event;
  rmw_ret_t result = watch.impl ? RMW_RET_OK : rdc_watch_init(&watch, &cache);
  result = result == RMW_RET_OK ? rdc_watch_take(&watch, &(rmw_time_t) {0, 0}, &event) : result;
  *is_taken = result == RMW_RET_OK;
  if (!*is_taken) {
    return result == RMW_RET_TIMEOUT ? NULL : take_error(result);
  }
  *output = (RosGraphEvent) {
    .sign = signs[event.change],
    .subject = subjects[event.subject],
    .is_writer = event.kind == RMW_ENDPOINT_PUBLISHER,
    .enclave = {event.enclave.data, event.enclave.size},
    .node_namespace = {event.node_namespace.data, event.node_namespace.size},
    .node_name = {event.node_name.data, event.node_name.size},
    .topic = {event.topic.data, event.topic.size},
    .type_name = {event.type_name.data, event.type_name.size},
  };
  memcpy(output->participant, event.participant.data, sizeof output->participant);
  memcpy(output->gid, event.gid.data, sizeof output->gid);
  return NULL;
}

static const char * destroy_node(void)
{
  const char * error = take_error(rcl_node_fini(&node));
  error = error ? error : take_error(rcl_shutdown(&context));
  return error ? error : take_error(rcl_context_fini(&context));
}

const RosGraphApi ros_graph_api = {create_node, get_generation, get_json, take_event, destroy_node};
