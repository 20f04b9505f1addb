// The C context: initialization, the publish function and argument errors.
#include <stdio.h>
#include <unistd.h>

#include "../tests/support/host.h"
#include "support/enclave.h"
#include "support/graph.h"

static rdc_context_t * const context = &outputs.context;

typedef struct mock_transport_s
{
  const char * error_message;  // If set, publishing fails with this message.
  size_t publish_count;
  char nodes[256];
} mock_transport_t;

// Forwards each announcement to the fixture's cache, which acts as a peer.
static rmw_ret_t publish_to_peer(void * state, const rdc_announcement_t * announcement)
{
  mock_transport_t * transport = state;
  CHECK_EQ(get_gid_id(announcement->participant.data), 1);
  CHECK_EQ(announcement->node_count, count_nodes(&context->graph_cache));
  if (transport->error_message) {
    RCUTILS_SET_ERROR_MSG(transport->error_message);
    return RMW_RET_TIMEOUT;
  }
  ++transport->publish_count;
  clear_text();
  snprintf(transport->nodes, sizeof(transport->nodes), "%s", append_announcement(announcement));
  return rdc_graph_cache_announce(cache, announcement, NULL);
}

static rmw_ret_t init_context(void)
{
  return rdc_context_init(context, RMW_IDENTIFIER, &outputs.options, STR("file:"), true);
}

static void start_context(rdc_publish_function_t publish_function, void * state)
{
  init_options(&outputs.options, "/robot", NULL);
  CHECK_OK(init_context());
  CHECK_OK(rdc_context_start(context, GID(1), publish_function, state));
}

TEST(a_context_has_its_enclave_and_outlives_its_options)
{
  mock_transport_t transport = {0};
  start_context(publish_to_peer, &transport);
  CHECK_OK(rdc_init_options_fini(RMW_IDENTIFIER, &outputs.options));
  CHECK_STREQ(context->enclave.data, "/robot");
  CHECK_STREQ(context->user_data.data, "enclave=/robot;");
  CHECK_EQ(context->security_files.size, 0);
  CHECK_EQ(transport.publish_count, 0);
  CHECK_OK(rdc_context_update(context, &NODE_UPDATE(RDC_ADD, "a")));
  CHECK_OK(
    rdc_graph_cache_get_node_names(
      &context->graph_cache, allocator, &outputs.names, &outputs.namespaces, &outputs.enclaves));
  CHECK_STREQ(outputs.enclaves.data[0], "/robot");
  CHECK_OK(rdc_context_fini(context));
  CHECK_EQ(transport.publish_count, 1);
}

TEST(a_failed_publish_keeps_the_error_message_of_the_callback)
{
  mock_transport_t transport = {0};
  start_context(publish_to_peer, &transport);
  CHECK_OK(rdc_context_update(context, &NODE_UPDATE(RDC_ADD, "a")));
  transport = (mock_transport_t){.error_message = "the writer is disconnected"};
  CHECK_FAILS(
    RMW_RET_ERROR, transport.error_message,
    rdc_context_update(context, &NODE_UPDATE(RDC_REMOVE, "a")));
  transport = (mock_transport_t){0};
  CHECK_OK(rdc_context_update(context, &NODE_UPDATE(RDC_ADD, "b")));
  CHECK_STREQ(transport.nodes, "b;");
}

static rmw_ret_t reenter_context(void * state, const rdc_announcement_t * announcement)
{
  CHECK(state == NULL && announcement->node_count == 1);
  CHECK_FAILS(RMW_RET_ERROR, "inside", rdc_context_update(context, &NODE_UPDATE(RDC_ADD, "b")));
  CHECK_FAILS(RMW_RET_ERROR, "inside", rdc_context_fini(context));
  return RMW_RET_OK;
}

TEST(reentering_the_context_from_the_publish_function_is_an_error)
{
  start_context(reenter_context, NULL);
  CHECK_OK(rdc_context_update(context, &NODE_UPDATE(RDC_ADD, "a")));
  CHECK_EQ(count_nodes(&context->graph_cache), 1);
}

static rmw_ret_t record_writer_count(void * writer_count, const rdc_announcement_t * announcement)
{
  ATOMIC_STORE(*(size_t *)writer_count, announcement->nodes[0].writer_count);
  return RMW_RET_OK;
}

// tests/pacing tests the pacing rules. This also runs on Humble, where only a C context can pace.
TEST(a_context_with_pacing_enabled_defers_a_burst_and_publishes_its_final_state)
{
  size_t writer_count = 0, published_count = 0;
  CHECK(unsetenv("RMW_DDS_COMMON_PACING") == 0);
  start_context(record_writer_count, &published_count);
  CHECK_OK(rdc_context_enable_pacing(context));
  CHECK_OK(rdc_context_update(context, &NODE_UPDATE(RDC_ADD, "a")));
  do {
    CHECK(++writer_count < 10000);
    CHECK_OK(rdc_context_update(context, &UPDATE(RDC_ADD, PUBLISHER, "a", writer_count, 0)));
  } while (ATOMIC_LOAD(published_count) == writer_count);
  WAIT_UNTIL(ATOMIC_LOAD(published_count) == writer_count);
  CHECK_OK(rdc_context_fini(context));
  WAIT_UNTIL(count_threads(PACING_THREAD_NAME) == 0);
}

TEST(init_applies_the_security_options)
{
  rmw_security_options_t * security_options = &outputs.options.security_options;
  enter_temporary_enclave();
  write_file("key.p11", "pkcs11:id=1", 11);
  init_options(&outputs.options, "/robot", ".");
  CHECK_OK(init_context());
  CHECK_EQ(context->security_files.size, 6);
  CHECK_STREQ(context->security_files.files[1].uri.data, "file:./cert.pem");
  CHECK_STREQ(context->security_files.files[2].uri.data, "pkcs11:id=1");
  CHECK_OK(rdc_context_fini(context));

  CHECK(unlink("cert.pem") == 0);
  start_stderr_capture();
  CHECK_OK(init_context());
  CHECK_CONTAINS(
    finish_stderr_capture(), "'./cert.pem' does not exist; continuing without security");
  CHECK_EQ(context->security_files.size, 0);
  CHECK_OK(rdc_context_fini(context));
  security_options->enforce_security = RMW_SECURITY_ENFORCEMENT_ENFORCE;
  CHECK_FAILS_ATOMICALLY(RDC_RET_FILE_ABSENT, "cert.pem", init_context());

  CHECK(symlink("missing", "crl.pem") == 0);
  CHECK_FAILS_ATOMICALLY(RMW_RET_ERROR, "crl.pem", init_context());
}

TEST(init_rejects_a_null_enclave_and_one_that_user_data_cannot_encode)
{
  CHECK_REJECTED("not initialised", init_context());
  init_options(&outputs.options, NULL, NULL);
  CHECK_REJECTED("enclave is null", init_context());
  free_outputs();
  init_options(&outputs.options, "/a;typehash=b", NULL);
  CHECK_REJECTED("contains a ';'", init_context());
}

TEST(each_null_and_each_out_of_order_call_is_rejected)
{
  const rdc_update_t * node_update = &NODE_UPDATE(RDC_ADD, "a");
  init_options(&outputs.options, "/robot", NULL);
  CHECK_REJECTED(
    "context is null", rdc_context_init(NULL, RMW_IDENTIFIER, &outputs.options, STR(""), false));
  CHECK_REJECTED(
    "identifier is null", rdc_context_init(context, NULL, &outputs.options, STR(""), false));
  CHECK_REJECTED(
    "options is null", rdc_context_init(context, RMW_IDENTIFIER, NULL, STR(""), false));
  CHECK_REJECTED(
    "file_prefix is null",
    rdc_context_init(context, RMW_IDENTIFIER, &outputs.options, NULL_STRING, false));
  CHECK_REJECTED("not initialised", rdc_context_start(context, GID(1), publish_to_peer, NULL));
  CHECK_REJECTED("not initialised", rdc_context_update(context, node_update));
  CHECK_REJECTED("not initialised", rdc_context_enable_pacing(context));
  CHECK_OK(init_context());
  CHECK_REJECTED("not zero-initialised", init_context());
  CHECK_REJECTED("not started", rdc_context_update(context, node_update));
  CHECK_REJECTED("not started", rdc_context_enable_pacing(context));
  CHECK_REJECTED("context is null", rdc_context_enable_pacing(NULL));
  CHECK_REJECTED("context is null", rdc_context_start(NULL, GID(1), publish_to_peer, NULL));
  CHECK_REJECTED("participant is null", rdc_context_start(context, NULL, publish_to_peer, NULL));
  CHECK_REJECTED("publish is null", rdc_context_start(context, GID(1), NULL, NULL));
  CHECK_OK(rdc_context_start(context, GID(1), publish_to_peer, NULL));
  CHECK_REJECTED("already started", rdc_context_start(context, GID(2), publish_to_peer, NULL));
  CHECK_REJECTED("context is null", rdc_context_update(NULL, node_update));
  CHECK_EQ(count_nodes(&context->graph_cache), 0);
}
