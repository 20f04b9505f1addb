// Every function that takes an allocator, called with an invalid one and with a failing one.
#include "support/enclave.h"
#include "support/graph.h"

// The allocator and output arguments of each call passed to CHECK_CONTRACT.
static const rcutils_allocator_t * allocator_arg;
static void * output_arg;

// For each allocation of `call`, fails that one alone, and then that one and all later ones. The
// final attempt has no failure and leaves its result in `outputs`.
#define CHECK_ALLOCATION_FAILURES(call) \
  for (size_t attempt = 0; ; ++attempt) { \
    begin_attempt(attempt); \
    if (!finish_attempt(SOURCE_LOCATION(#call), attempt, call)) { \
      break; \
    } \
  }

static void begin_attempt(size_t attempt)
{
  save_state();
  heap.call_count = 0;
  heap.failure_start = attempt / 2;
  heap.failure_end = attempt % 2 ? SIZE_MAX : heap.failure_start + 1;
}

static bool finish_attempt(source_location_t location, size_t attempt, rmw_ret_t result)
{
  heap.failure_end = 0;
  if (heap.call_count <= heap.failure_start) {
    check_returns(location, result, RMW_RET_OK);
    check_true(location, attempt != 0);
    return false;
  }
  check_failed(location, result, RMW_RET_BAD_ALLOC, "memory");
  check_state_unchanged(location);
  return true;
}

// Returns a copy of `allocator` whose function at `null_index` is null.
static const rcutils_allocator_t * make_incomplete_allocator(int null_index)
{
  static rcutils_allocator_t incomplete_allocator;
  incomplete_allocator = (rcutils_allocator_t){
    null_index == 0 ? NULL : allocator->allocate, null_index == 1 ? NULL : allocator->deallocate,
    null_index == 2 ? NULL : allocator->reallocate,
    null_index == 3 ? NULL : allocator->zero_allocate, allocator->state};
  return &incomplete_allocator;
}

// Asserts that `call` validates `allocator_arg` and `output_arg`, and fills `outputs.member`.
#define CHECK_CONTRACT(member, call) \
  do { \
    free_outputs(); \
    (allocator_arg = allocator, output_arg = NULL, CHECK_REJECTED("is null", call)); \
    output_arg = &outputs.member; \
    (allocator_arg = NULL, CHECK_REJECTED("allocator is null", call)); \
    for (int null_index = 0; null_index < 4; ++null_index) { \
      allocator_arg = make_incomplete_allocator(null_index); \
      CHECK_REJECTED("allocator is invalid", call); \
    } \
    allocator_arg = allocator; \
    CHECK_ALLOCATION_FAILURES(call) \
    CHECK_REJECTED("is not zero-initialised", call); \
  } while (false)

// Several items of each kind, so that allocations fail both between items and within one.
static void populate_graph(void)
{
  add_talker_and_listener();
  ANNOUNCE(3, {"talker", {31, 32}, {0}});
  CHECK_OK(
    rdc_graph_cache_add_endpoint(cache, &ENDPOINT(WRITER, 31, 3, "rt/chatter", BOOL_TYPE), NULL));
  add_endpoint(WRITER, 32, 3, "rt/status");
}

TEST(queries_validate_their_allocator_and_handle_its_failures)
{
  const char * expected =
    "/chatter=std_msgs/msg/Bool,std_msgs/msg/String;/status=std_msgs/msg/String;";
  rdc_filter_t filter = *rdc_filter_topics();
  populate_graph();
  // Memoized demanglers and demanglers without an identity use different code paths.
  for (int i = 0; i < 2; ++i, filter.topics.identity = filter.types.identity = NULL) {
    CHECK_CONTRACT(
      names_and_types,
      rdc_graph_cache_get_names_and_types(cache, &filter, allocator_arg, output_arg));
    CHECK_STREQ(take_names_and_types(), expected);
    CHECK_CONTRACT(
      names_and_types, rdc_graph_cache_get_names_and_types_by_node(
        cache, WRITER, STR("talker"), STR("/ns"), &filter, allocator_arg, output_arg));
    CHECK_STREQ(take_names_and_types(), expected);
    CHECK_CONTRACT(
      infos, rdc_graph_cache_get_endpoints_info(
        cache, WRITER, STR("rt/chatter"), &filter.types, allocator_arg, output_arg));
    CHECK_EQ(outputs.infos.size, 2);
    CHECK_STREQ(outputs.infos.info_array[1].topic_type, "std_msgs/msg/Bool");
  }
  rcutils_string_array_t * const enclaves[] = {NULL, &outputs.enclaves};
  FOR_EACH_ROW(i, enclaves) {
    CHECK_CONTRACT(
      names, rdc_graph_cache_get_node_names(cache, allocator_arg, output_arg, &outputs.namespaces,
        enclaves[i]));
    CHECK(
      outputs.names.size == 3 && outputs.namespaces.size == 3 && outputs.enclaves.size == 3 * i);
  }
}

TEST(inspection_functions_validate_their_allocator_and_handle_its_failures)
{
  populate_graph();
  CHECK_CONTRACT(text, rdc_graph_cache_dump(cache, allocator_arg, output_arg));
  CHECK_CONTRACT(text, rdc_graph_cache_to_json(cache, allocator_arg, output_arg));
  CHECK_CONTRACT(text, rdc_graph_cache_to_dot(cache, allocator_arg, output_arg));
  CHECK_CONTRACT(diagnosis, rdc_graph_cache_diagnose(cache, allocator_arg, output_arg));
  CHECK_EQ(outputs.diagnosis.size, 2);
}

TEST(text_functions_validate_their_allocator_and_handle_its_failures)
{
  rmw_ret_t(*const functions[])(rdc_string_t, const rcutils_allocator_t *, rdc_text_t *) = {
    rdc_printable, rdc_dds_topic_name, rdc_dds_request_topic_name, rdc_dds_reply_topic_name,
    rdc_demangle_ros_topic, rdc_demangle_ros_service_name, rdc_demangle_ros_type,
    rdc_demangle_ros_service_type};
  FOR_EACH_ROW(i, functions) {
    CHECK_CONTRACT(text, functions[i](STR("rt/a"), allocator_arg, output_arg));
    free_outputs();
    CHECK_REJECTED("name is null", functions[i](NULL_STRING, allocator, &outputs.text));
  }
  CHECK_CONTRACT(text, rdc_gid_to_text(GID(1), allocator_arg, output_arg));
  CHECK_CONTRACT(text, rdc_dds_type_name(&(rdc_type_support_t){0}, allocator_arg, output_arg));
#ifdef RDC_SINCE_JAZZY
  CHECK_CONTRACT(text, rdc_encode_type_hash_for_user_data(HASH(1), allocator_arg, output_arg));
  CHECK_CONTRACT(
    text, rdc_encode_service_type_hash_for_user_data(HASH(1), allocator_arg, output_arg));
#endif
}

TEST(security_files_find_validates_its_allocator_and_handles_its_failures)
{
  enter_temporary_enclave();
  write_file("key.p11", "pkcs11:id=1", 11);
  CHECK_CONTRACT(
    files, rdc_security_files_find(STR("."), STR("file:"), true, allocator_arg, output_arg, NULL));
  CHECK_EQ(outputs.files.size, 6);
}

TEST(options_and_contexts_handle_allocation_failures)
{
  enter_temporary_enclave();
  init_options(&outputs.options, "/robot", ".");
#ifdef RDC_SINCE_JAZZY
  CHECK_OK(
    rmw_discovery_options_init(&outputs.options.discovery_options, 2, &outputs.options.allocator));
#endif
  CHECK_ALLOCATION_FAILURES(
    rdc_init_options_copy(RMW_IDENTIFIER, &outputs.options, &outputs.options_copy))
  CHECK_STREQ(outputs.options_copy.enclave, "/robot");
  CHECK_ALLOCATION_FAILURES(
    rdc_context_init(&outputs.context, RMW_IDENTIFIER, &outputs.options, STR("file:"), true))
  CHECK_EQ(outputs.context.security_files.size, 6);
}

TEST(options_and_contexts_reject_an_invalid_allocator)
{
  init_options(&outputs.options, "/robot", NULL);
  for (int null_index = 0; null_index < 4; ++null_index) {
    const char * message = "allocator is invalid";
    outputs.options.allocator = *make_incomplete_allocator(null_index);
    CHECK_REJECTED(
      message,
      rdc_init_options_init(RMW_IDENTIFIER, &outputs.options_copy, outputs.options.allocator));
    CHECK_REJECTED(
      message, rdc_init_options_copy(RMW_IDENTIFIER, &outputs.options, &outputs.options_copy));
    CHECK_REJECTED(message, rdc_init_options_fini(RMW_IDENTIFIER, &outputs.options));
    CHECK_REJECTED(
      message,
      rdc_context_init(&outputs.context, RMW_IDENTIFIER, &outputs.options, STR(""), false));
  }
  outputs.options.allocator = *allocator;
}

TEST(init_options_init_does_not_allocate)
{
  heap.call_count = 0;
  CHECK_OK(rdc_init_options_init(RMW_IDENTIFIER, &outputs.options, *allocator));
  CHECK_EQ(heap.call_count, 0);
}

#ifdef RDC_SINCE_LYRICAL
TEST(service_info_validates_its_allocator_and_handles_its_failures)
{
  rmw_topic_endpoint_info_t endpoints[2] = {
    {.node_name = "a", .node_namespace = "/", .topic_type = "T"},
    {.node_name = "b", .node_namespace = "/", .topic_type = "T"}};
  const rmw_topic_endpoint_info_array_t infos = {2, endpoints};
  CHECK_CONTRACT(
    services, rdc_graph_cache_get_service_endpoints_info(
      cache, RMW_ENDPOINT_SERVER, &infos, &infos, allocator_arg, output_arg));
  CHECK_EQ(outputs.services.size, 2);
}
#endif
