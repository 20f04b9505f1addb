#include <stdio.h>
#include <stdlib.h>

#include "rcutils/strdup.h"
#include "rmw/error_handling.h"
#include "rmw_dds_common_rs.h"

static const char IDENTIFIER[] = "rmw_example";
static const rmw_gid_t SELF = {.data = {1}}, READER = {.data = {1, 1}};
static const rmw_gid_t PEER = {.data = {2}}, WRITER = {.data = {2, 1}};
static rcutils_allocator_t allocator;

static void check(rmw_ret_t result)
{
  if (result != RMW_RET_OK) {
    fprintf(stderr, "%s\n", rmw_get_error_string().str);
    exit(1);
  }
}

static void show(const char * label, rdc_string_t name)
{
  rdc_text_t text = {0};
  check(rdc_printable(name, &allocator, &text));
  printf("%s %s\n", label, text.data);
  check(rdc_text_fini(&text));
}

// An RMW writes the announcement to ros_discovery_info here.
static rmw_ret_t publish(void * state, const rdc_announcement_t * announcement)
{
  (void)state;
  const rdc_node_entities_t * node = &announcement->nodes[0];
  printf("announcing a node with %zu reader(s)\n", node->reader_count);
  return RMW_RET_OK;
}

static void start(rdc_context_t * context)
{
  rmw_init_options_t options = rmw_get_zero_initialized_init_options();
  check(rdc_init_options_init(IDENTIFIER, &options, allocator));
  options.enclave = rcutils_strdup("/", allocator);  // rcl_init does this.
  check(rdc_context_init(context, IDENTIFIER, &options, rdc_str("file://"), false));
  check(rdc_init_options_fini(IDENTIFIER, &options));

  printf("creating a participant with the user data %s\n", context->user_data.data);
  check(rdc_context_start(context, &SELF, publish, NULL));
}

static void discover_endpoint(
  const rdc_graph_cache_t * graph, rmw_endpoint_type_t kind, const rmw_gid_t * participant,
  const rmw_gid_t * gid, const rmw_qos_profile_t * qos)
{
  rdc_endpoint_t endpoint = {
    .kind = kind, .participant = participant, .gid = gid, .qos = qos,
    .topic = rdc_str("rt/chatter"), .type_name = rdc_str("std_msgs::msg::dds_::String_")};
  check(rdc_graph_cache_add_endpoint(graph, &endpoint, NULL));
}

static void create_listener(const rdc_context_t * context)
{
  rdc_update_t update = {
    .action = RDC_ADD, .entity = RDC_ENTITY_NODE,
    .node_name = rdc_str("listener"), .node_namespace = rdc_str("/")};
  check(rdc_context_update(context, &update));

  // Our own endpoints are discovered like any other.
  discover_endpoint(
    &context->graph_cache, RMW_ENDPOINT_SUBSCRIPTION, &SELF, &READER, &rmw_qos_profile_default);
  update.entity = RDC_ENTITY_SUBSCRIPTION;
  update.reader = &READER;
  check(rdc_context_update(context, &update));
}

static void discover_talker(const rdc_graph_cache_t * graph)
{
  check(rdc_graph_cache_add_participant(graph, &PEER, rdc_str("/"), NULL));
  discover_endpoint(graph, RMW_ENDPOINT_PUBLISHER, &PEER, &WRITER, &rmw_qos_profile_sensor_data);
  rdc_node_entities_t node = {
    .node_name = rdc_str("talker"), .node_namespace = rdc_str("/"),
    .writer_gids = WRITER.data, .writer_count = 1};
  rdc_announcement_t announcement = {.participant = PEER, .nodes = &node, .node_count = 1};
  check(rdc_graph_cache_announce(graph, &announcement, NULL));
}

static void query(const rdc_graph_cache_t * graph)
{
  rmw_names_and_types_t topics = rmw_get_zero_initialized_names_and_types();
  check(rdc_graph_cache_get_names_and_types(graph, rdc_filter_topics(), &allocator, &topics));
  for (size_t i = 0; i < topics.names.size; ++i) {
    show("topic", rdc_str(topics.names.data[i]));
    show("  of type", rdc_str(topics.types[i].data[0]));
  }
  check(rmw_names_and_types_fini(&topics));

  rdc_diagnosis_t diagnosis = {0};
  check(rdc_graph_cache_diagnose(graph, &allocator, &diagnosis));
  for (size_t i = 0; i < diagnosis.size; ++i) {
    puts(diagnosis.findings[i].message.data);
  }
  check(rdc_diagnosis_fini(&diagnosis));
}

int main(void)
{
  allocator = rcutils_get_default_allocator();
  rdc_context_t context = {0};
  start(&context);
  rdc_watch_t watch = {0};
  check(rdc_watch_init(&watch, &context.graph_cache));

  create_listener(&context);
  discover_talker(&context.graph_cache);

  rdc_event_t event;
  while (rdc_watch_take(&watch, &(rmw_time_t) {0, 0}, &event) == RMW_RET_OK) {
    if (event.subject == RDC_SUBJECT_NODE && event.change == RDC_CHANGE_ADDED) {
      show("new node", event.node_name);
    }
  }
  query(&context.graph_cache);

  check(rdc_watch_fini(&watch));
  check(rdc_context_fini(&context));
}
