// The mock RMW on the C ABI.
#define _GNU_SOURCE
#include "rcutils/error_handling.h"
#include "rcutils/strdup.h"
#include "rmw_dds_common_rs.h"
#include "mock_rmw.h"
#include "support/host.h"

#define REQUIRE_OK(call) REQUIRE((call) == RMW_RET_OK)

typedef struct rmw_s
{
  rdc_context_t context;
  connection_t * writer;
} rmw_t;

static rmw_ret_t publish_announcement(void * state, const rdc_announcement_t * announcement)
{
  const connection_t * writer = state;
  summary_t summary = {announcement->participant.data[0], announcement->node_count, 0};
  for (size_t i = 0; i < announcement->node_count; ++i) {
    summary.gid_count += announcement->nodes[i].reader_count + announcement->nodes[i].writer_count;
  }
  return writer->send_announcement(writer->peer, summary);
}

static void * create_context(void)
{
  return calloc(1, sizeof(rmw_t));
}

// A C context is started once, so reuse requires rdc_context_fini and rdc_context_init.
static void connect_participant(void * state, connection_t connection, bool replaces_callback)
{
  (void)replaces_callback;
  rmw_t * rmw = state;
  REQUIRE_OK(rdc_context_fini(&rmw->context));
  free(rmw->writer);
  rmw->writer = memcpy(malloc(sizeof(connection)), &connection, sizeof(connection));

  const rcutils_allocator_t allocator = rcutils_get_default_allocator();
  rmw_init_options_t options = rmw_get_zero_initialized_init_options();
  REQUIRE_OK(rdc_init_options_init("c_rmw", &options, allocator));
  options.enclave = rcutils_strdup("/", allocator);
  REQUIRE_OK(rdc_context_init(&rmw->context, "c_rmw", &options, rdc_str(""), false));
  REQUIRE_OK(rdc_init_options_fini("c_rmw", &options));
  const rmw_gid_t gid = {.data = {connection.participant_id}};
  REQUIRE_OK(rdc_context_start(&rmw->context, &gid, publish_announcement, rmw->writer));
  if (connection.identifier) {
    REQUIRE_OK(rdc_context_enable_pacing(&rmw->context));
  }
}

static rmw_ret_t apply_update(
  rmw_t * rmw, bool is_addition, rdc_entity_t entity, const char * node, const rmw_gid_t * writer)
{
  const rdc_update_t update =
  {is_addition ? RDC_ADD : RDC_REMOVE, entity, rdc_str(node), rdc_str("/"), writer, NULL};
  return rdc_context_update(&rmw->context, &update);
}

static rmw_ret_t change_node(void * rmw, bool is_addition, const char * node)
{
  return apply_update(rmw, is_addition, RDC_ENTITY_NODE, node, NULL);
}

static rmw_ret_t change_publisher(void * rmw, bool is_addition, const char * node, uint32_t id)
{
  rmw_gid_t gid = {0};
  memcpy(gid.data, &id, sizeof(id));
  return apply_update(rmw, is_addition, RDC_ENTITY_PUBLISHER, node, &gid);
}

static size_t count_nodes(void * state)
{
  size_t node_count = 0;
  REQUIRE_OK(rdc_graph_cache_count_nodes(&((rmw_t *)state)->context.graph_cache, &node_count));
  return node_count;
}

static void destroy_writer(void * state)
{
  rmw_t * rmw = state;
  free(rmw->writer);
  rmw->writer = NULL;
  REQUIRE_OK(rdc_graph_cache_set_on_change_callback(&rmw->context.graph_cache, NULL, NULL));
}

static void destroy_context(void * state)
{
  rmw_t * rmw = state;
  REQUIRE_OK(rdc_context_fini(&rmw->context));
  free(rmw->writer);
  free(rmw);
}

static void wait_until_finalized(void * cache)
{
  uint64_t generation = 0;
  rmw_ret_t result = RMW_RET_OK;
  while (result == RMW_RET_OK || result == RMW_RET_TIMEOUT) {
    result = rdc_graph_cache_wait(cache, &(rmw_time_t){0, 1000}, &generation);
  }
  rcutils_reset_error();
}

static void finalize_context_during_wait(void * state)
{
  rmw_t * rmw = state;
  worker_t waiter;
  start_worker(&waiter, wait_until_finalized, &rmw->context.graph_cache, 0);
  usleep(500);
  REQUIRE_OK(rdc_context_fini(&rmw->context));
  join_worker(&waiter);
}

const mock_rmw_t mock_rmw = {
  create_context, connect_participant, change_node, change_publisher, count_nodes, destroy_writer,
  destroy_context, finalize_context_during_wait};
