// Size checks at the C boundary. An oversized argument is rejected without being read or copied.
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "support/enclave.h"
#include "support/graph.h"

enum {MAX_NAME_SIZE = 1 << 16, MAX_NODE_COUNT = 1 << 16};
enum {MAX_GID_COUNT = 1 << 20, MAX_USER_DATA_SIZE = 1 << 20};

#define NAME_ERROR "limit of 65536 bytes"
#define NODE_ERROR "limit of 65536 nodes"
#define GID_ERROR "limit of 1048576 GIDs"
#define USER_DATA_ERROR "limit of 1048576 bytes"

static uint8_t large_buffer[MAX_GID_COUNT * RMW_GID_STORAGE_SIZE];
static rdc_node_entities_t node_array[MAX_NODE_COUNT];

// Reading this memory crashes, so a call that rejects it has checked only the size.
static const void * get_unreadable_memory(void)
{
  static void * pages;
  if (!pages) {
    pages = mmap(NULL, sizeof(large_buffer) + 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(pages != MAP_FAILED);
  }
  return pages;
}

extern void __sanitizer_print_stack_trace(void) __attribute__((weak));

// Sanitizers and Valgrind map additional memory at run time.
static bool is_instrumented(void)
{
  const char * ld_preload = getenv("LD_PRELOAD");
  return __sanitizer_print_stack_trace || (ld_preload && strstr(ld_preload, "vgpreload"));
}

static void run_with_memory_limit(void (* function)(void))
{
  const size_t headroom_bytes = 8 << 20;
  struct rlimit original_limit;
  size_t page_count = 0;
  get_unreadable_memory();
  FILE * statm = fopen("/proc/self/statm", "r");
  CHECK(statm && fscanf(statm, "%zu", &page_count) == 1 && fclose(statm) == 0);
  CHECK(getrlimit(RLIMIT_AS, &original_limit) == 0);
  if (is_instrumented()) {
    puts("  RLIMIT_AS is not set under a sanitizer or Valgrind");
  } else {
    const struct rlimit limit =
      {page_count * getpagesize() + headroom_bytes, original_limit.rlim_max};
    CHECK(setrlimit(RLIMIT_AS, &limit) == 0);
    CHECK(
      mmap(NULL, 2 * headroom_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED);
  }
  function();
  CHECK(setrlimit(RLIMIT_AS, &original_limit) == 0);
}

static rmw_ret_t announce_nodes(
  int participant, const rdc_node_entities_t * nodes, size_t node_count)
{
  const rdc_announcement_t announcement = {*GID(participant), nodes, node_count};
  return rdc_graph_cache_announce(cache, &announcement, &outputs.effect);
}

static void fill_node_array(const uint8_t * gids, size_t reader_count, size_t writer_count)
{
  for (size_t i = 0; i < MAX_NODE_COUNT; ++i) {
    node_array[i] =
      (rdc_node_entities_t){STR("n"), STR("/ns"), gids, reader_count, gids, writer_count};
  }
}

enum {NAME_PARAMETER_COUNT = 12};

// Passes `name` as one of the NAME_PARAMETER_COUNT parameters that take a name.
static rmw_ret_t call_with_name(int parameter_index, rdc_string_t name)
{
  const rdc_string_t valid_name = STR("/");
  const rdc_string_t first_name = parameter_index % 2 ? valid_name : name;
  const rdc_string_t second_name = parameter_index % 2 ? name : valid_name;
  const rdc_filter_t * filter = rdc_filter_raw();
  const rdc_endpoint_t endpoint = {
    parameter_index ? READER : WRITER, GID(50), GID(1), first_name, second_name,
    &rmw_qos_profile_default, NULL, NULL};
  switch (parameter_index) {
    case 0: case 1: return rdc_graph_cache_add_endpoint(cache, &endpoint, &outputs.effect);
    case 2: case 3:
      return announce_nodes(
        3 + parameter_index, &(rdc_node_entities_t){first_name, second_name, NULL, 0, NULL, 0}, 1);
    case 4: case 5:
      return rdc_graph_cache_update(
        cache, GID(1),
        &(rdc_update_t){RDC_ADD, RDC_ENTITY_NODE, first_name, second_name, NULL, NULL});
    case 6: case 7:
      return rdc_graph_cache_get_names_and_types_by_node(
        cache, WRITER, first_name, second_name, filter, allocator, &outputs.names_and_types);
    case 8: return rdc_graph_cache_add_participant(cache, GID(1), name, &outputs.effect);
    case 9: return rdc_dds_topic_name(name, allocator, &outputs.text);
    case 10: return rdc_graph_cache_count_endpoints(cache, WRITER, name, &outputs.item_count);
    default:
      return rdc_graph_cache_get_endpoints_info(
        cache, WRITER, name, &filter->types, allocator, &outputs.infos);
  }
}

static void check_oversized_arguments(void)
{
  const size_t excess_sizes[] = {1, 1 << 30, SIZE_MAX / 2, SIZE_MAX - MAX_GID_COUNT};
  const void * data = get_unreadable_memory();
  FOR_EACH_ROW(i, excess_sizes) {
    const size_t excess_size = excess_sizes[i];
    const rdc_string_t name = {data, MAX_NAME_SIZE + excess_size};
    for (int parameter_index = 0; parameter_index < NAME_PARAMETER_COUNT; ++parameter_index) {
      CHECK_REJECTED(NAME_ERROR, call_with_name(parameter_index, name));
    }
    CHECK_REJECTED(
      NAME_ERROR, rdc_security_files_find(name, STR(""), true, allocator, &outputs.files, NULL));
    CHECK_REJECTED(
      NAME_ERROR, rdc_security_files_find(STR("."), name, true, allocator, &outputs.files, NULL));
    CHECK_REJECTED(NODE_ERROR, announce_nodes(1, data, MAX_NODE_COUNT + excess_size));
    const size_t gid_count = MAX_GID_COUNT + excess_size;
    const size_t byte_count = MAX_USER_DATA_SIZE + excess_size;
    const rdc_node_entities_t reader_node = {STR("n"), STR("/"), data, gid_count, NULL, 0};
    const rdc_node_entities_t writer_node = {STR("n"), STR("/"), NULL, 0, data, gid_count};
    CHECK_REJECTED(GID_ERROR, announce_nodes(1, &reader_node, 1));
    CHECK_REJECTED(GID_ERROR, announce_nodes(1, &writer_node, 1));
    CHECK_REJECTED(
      USER_DATA_ERROR, rdc_parse_enclave_from_user_data(data, byte_count, &outputs.string));
#ifdef RDC_SINCE_JAZZY
    CHECK_REJECTED(
      USER_DATA_ERROR, rdc_parse_type_hash_from_user_data(data, byte_count, &outputs.hash));
    CHECK_REJECTED(
      USER_DATA_ERROR, rdc_parse_service_type_hash_from_user_data(data, byte_count, &outputs.hash));
#endif
  }
  // Only the sum of the lists exceeds the limit. Participant 3 was removed, and 4 is new.
  for (int participant = 2; participant <= 4; ++participant) {
    fill_node_array(data, MAX_GID_COUNT, MAX_GID_COUNT);
    CHECK_REJECTED(GID_ERROR, announce_nodes(participant, node_array, MAX_NODE_COUNT));
    fill_node_array(data, 8, 8);
    ++node_array[MAX_NODE_COUNT - 1].writer_count;
    CHECK_REJECTED(GID_ERROR, announce_nodes(participant, node_array, MAX_NODE_COUNT));
  }
  CHECK(truncate("key.p11", 1 << 30) == 0);
  CHECK_FAILS_ATOMICALLY(
    RMW_RET_ERROR, "limit of 65536 bytes",
    rdc_security_files_find(STR("."), STR(""), true, allocator, &outputs.files, NULL));
}

TEST(arrays_of_the_maximum_size_are_accepted)
{
  fill_node_array(NULL, 0, 0);
  CHECK_OK(announce_nodes(1, node_array, MAX_NODE_COUNT));
  CHECK_EQ(count_nodes(cache), MAX_NODE_COUNT);
  CHECK_OK(
    announce_nodes(
      1, &(rdc_node_entities_t){STR("n"), STR("/"), large_buffer, MAX_GID_COUNT, NULL, 0}, 1));
  const char field[] = ";enclave=/a;";
  memcpy(large_buffer + MAX_USER_DATA_SIZE - strlen(field), field, strlen(field));
  CHECK_OK(rdc_parse_enclave_from_user_data(large_buffer, MAX_USER_DATA_SIZE, &outputs.string));
  CHECK(is_string_equal(outputs.string, "/a"));
}

TEST(oversized_arguments_are_rejected_under_a_memory_limit)
{
  add_talker_and_listener();
  remove_participant(3);
  enter_temporary_enclave();
  write_file("key.p11", "pkcs11:id=1\n", 12);
  run_with_memory_limit(check_oversized_arguments);
}

TEST(a_name_of_64_kib_is_accepted_and_not_truncated)
{
  const rdc_string_t name = {memset(large_buffer, 'n', MAX_NAME_SIZE), MAX_NAME_SIZE};
  add_participant(1);
  for (int parameter_index = 0; parameter_index < NAME_PARAMETER_COUNT; ++parameter_index) {
    CHECK_OK(call_with_name(parameter_index, name));
  }
  CHECK_EQ(outputs.text.size, strlen("rt/") + MAX_NAME_SIZE);
  CHECK_EQ(outputs.item_count, 1);
  CHECK_EQ(outputs.infos.size, 1);
  CHECK_OK(
    rdc_graph_cache_get_node_names(
      cache, allocator, &outputs.names, &outputs.namespaces, &outputs.enclaves));
  CHECK_EQ(outputs.names.size, 4);
  CHECK_EQ(strlen(outputs.names.data[0]), MAX_NAME_SIZE);
  CHECK_EQ(strlen(outputs.namespaces.data[1]), MAX_NAME_SIZE);
  CHECK_EQ(strlen(outputs.enclaves.data[0]), MAX_NAME_SIZE);
}
