#include "fixture.h"

#include <stdio.h>
#include <unistd.h>

#include "rcutils/strdup.h"

static rdc_graph_cache_t cache_storage;
rdc_graph_cache_t * const cache = &cache_storage;
outputs_t outputs;
size_t change_count;

static void increment_counter(void * counter)
{
  ++*(size_t *)counter;
}

void set_up(void)
{
  const size_t owning_members_size = offsetof(outputs_t, effect);
  memset(&outputs, 0, owning_members_size);
  memset((char *)&outputs + owning_members_size, 0x5a, sizeof(outputs) - owning_members_size);
  change_count = 0;
  CHECK_OK(rdc_graph_cache_init(cache));
  CHECK_OK(rdc_graph_cache_set_on_change_callback(cache, increment_counter, &change_count));
}

void tear_down(void)
{
  free_outputs();
  CHECK_OK(rdc_graph_cache_fini(cache));
  CHECK_EQ(heap.block_count, 0);
}

void free_outputs(void)
{
  rcutils_allocator_t allocator_copy = *allocator;
  CHECK_OK(rdc_text_fini(&outputs.text));
  CHECK_OK(rdc_diagnosis_fini(&outputs.diagnosis));
  CHECK_OK(rdc_security_files_fini(&outputs.files));
  CHECK_OK(rdc_watch_fini(&outputs.watch));
  CHECK_OK(rdc_context_fini(&outputs.context));
  CHECK_OK(rmw_names_and_types_fini(&outputs.names_and_types));
  CHECK_OK(rmw_topic_endpoint_info_array_fini(&outputs.infos, &allocator_copy));
  CHECK_OK(rcutils_string_array_fini(&outputs.names));
  CHECK_OK(rcutils_string_array_fini(&outputs.namespaces));
  CHECK_OK(rcutils_string_array_fini(&outputs.enclaves));
#ifdef RDC_SINCE_LYRICAL
  CHECK_OK(rmw_service_endpoint_info_array_fini(&outputs.services, &allocator_copy));
#endif
  if (outputs.options.implementation_identifier) {
    CHECK_OK(rdc_init_options_fini(RMW_IDENTIFIER, &outputs.options));
  }
  if (outputs.options_copy.implementation_identifier) {
    CHECK_OK(rdc_init_options_fini(RMW_IDENTIFIER, &outputs.options_copy));
  }
}

const char * take_text(void)
{
  static char text_copy[8192];
  CHECK(outputs.text.data && outputs.text.size < sizeof(text_copy));
  CHECK_EQ(strlen(outputs.text.data), outputs.text.size);
  strcpy(text_copy, outputs.text.data);
  CHECK_OK(rdc_text_fini(&outputs.text));
  return text_copy;
}

bool is_zero(const void * object, size_t size)
{
  const char * bytes = object;
  return bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0;
}

bool is_string_equal(rdc_string_t string, const char * text)
{
  return string.size == strlen(text) && memcmp(string.data, text, string.size) == 0;
}

bool is_qos_equal(const rmw_qos_profile_t * left, const rmw_qos_profile_t * right)
{
#define IS_FIELD_EQUAL(field) (memcmp(&left->field, &right->field, sizeof(left->field)) == 0)
  return IS_FIELD_EQUAL(history) && IS_FIELD_EQUAL(depth) && IS_FIELD_EQUAL(reliability) &&
         IS_FIELD_EQUAL(durability) && IS_FIELD_EQUAL(deadline) && IS_FIELD_EQUAL(lifespan) &&
         IS_FIELD_EQUAL(liveliness) && IS_FIELD_EQUAL(liveliness_lease_duration) &&
         IS_FIELD_EQUAL(avoid_ros_namespace_conventions);
}

void check_failed(
  source_location_t location, rmw_ret_t actual, rmw_ret_t expected, const char * substring)
{
  check_equal(location, actual, expected);
  check_true(location, rcutils_error_is_set());
  check_contains(location, rcutils_get_error_state()->message, substring);
  rcutils_reset_error();
}

typedef struct fixture_state_s
{
  outputs_t outputs;
  rdc_text_t dump;
  uint64_t generation;
  size_t change_count;
  size_t block_count;
} fixture_state_t;

static fixture_state_t saved_state;

static void capture_state(fixture_state_t * state)
{
  const rcutils_allocator_t default_allocator = rcutils_get_default_allocator();
  memcpy(&state->outputs, &outputs, sizeof(outputs));
  // A struct assignment leaves padding undefined, and Valgrind reports comparing it.
#if __has_builtin(__builtin_clear_padding)
  __builtin_clear_padding(&state->outputs);
#endif
  CHECK_OK(rdc_text_fini(&state->dump));
  CHECK_OK(rdc_graph_cache_dump(cache, &default_allocator, &state->dump));
  CHECK_OK(rdc_graph_cache_get_generation(cache, &state->generation));
  state->change_count = change_count;
  state->block_count = heap.block_count;
}

void save_state(void)
{
  capture_state(&saved_state);
}

void check_state_unchanged(source_location_t location)
{
  static fixture_state_t current_state;
  capture_state(&current_state);
  check_true(location, memcmp(&current_state.outputs, &saved_state.outputs, sizeof(outputs)) == 0);
  check_string_equal(location, current_state.dump.data, saved_state.dump.data);
  check_equal(location, current_state.generation, saved_state.generation);
  check_equal(location, current_state.change_count, saved_state.change_count);
  check_equal(location, current_state.block_count, saved_state.block_count);
}

void init_options(rmw_init_options_t * options, const char * enclave, const char * security_root)
{
  CHECK_OK(rdc_init_options_init(RMW_IDENTIFIER, options, *allocator));
  options->enclave = rcutils_strdup(enclave, *allocator);
  options->security_options.security_root_path = rcutils_strdup(security_root, *allocator);
}

static FILE * capture_file;
static int original_stderr;

void start_stderr_capture(void)
{
  capture_file = tmpfile();
  original_stderr = dup(STDERR_FILENO);
  CHECK(capture_file && original_stderr >= 0 && dup2(fileno(capture_file), STDERR_FILENO) >= 0);
}

const char * finish_stderr_capture(void)
{
  static char text[4096];
  CHECK(dup2(original_stderr, STDERR_FILENO) >= 0);
  close(original_stderr);
  rewind(capture_file);
  text[fread(text, 1, sizeof(text) - 1, capture_file)] = '\0';
  fclose(capture_file);
  return text;
}
