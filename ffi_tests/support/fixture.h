// Each test starts with an empty cache and zeroed outputs, and must end with no leaked block.
#ifndef SUPPORT__FIXTURE_H_
#define SUPPORT__FIXTURE_H_

#include <string.h>

#include "check.h"
#include "heap.h"
#include "rcutils/error_handling.h"
#include "rmw_dds_common_rs.h"

#define WRITER RMW_ENDPOINT_PUBLISHER
#define READER RMW_ENDPOINT_SUBSCRIPTION
#define RMW_IDENTIFIER "rmw_test"
#define STR(string) rdc_str(string)
// With a size of zero, null data would be an empty string.
#define NULL_STRING ((rdc_string_t){NULL, 1})
#define ZERO_TIMEOUT (&(const rmw_time_t){0, 0})

// Every type of output parameter, so that a test can verify that a failed call modified none.
typedef struct outputs_s
{
  rdc_text_t text;
  rmw_names_and_types_t names_and_types;
  rmw_topic_endpoint_info_array_t infos;
  rcutils_string_array_t names, namespaces, enclaves;
  rdc_diagnosis_t diagnosis;
  rdc_security_files_t files;
  rdc_watch_t watch;
  rdc_context_t context;
  rmw_init_options_t options, options_copy;
#ifdef RDC_SINCE_LYRICAL
  rmw_service_endpoint_info_array_t services;
#endif
  // The remaining members own no memory. They start with a byte pattern that no call writes.
  rdc_effect_t effect;
  size_t item_count;
  uint64_t generation;
  int order;
  bool is_match;
  char reason[512];
  rdc_event_t event;
  rdc_string_t string;
  rdc_type_support_t type, response;
  rmw_qos_compatibility_type_t compatibility;
  rmw_qos_profile_t qos;
#ifdef RDC_SINCE_JAZZY
  rosidl_type_hash_t hash;
#endif
} outputs_t;

extern outputs_t outputs;
extern rdc_graph_cache_t * const cache;
// Number of calls of the change callback of `cache`.
extern size_t change_count;

// Frees all memory that `outputs` owns.
void free_outputs(void);
// Frees `outputs.text`, and returns a copy that is valid until the next call.
const char * take_text(void);
bool is_zero(const void * object, size_t size);
#define IS_ZERO(object) is_zero(&(object), sizeof(object))
bool is_string_equal(rdc_string_t string, const char * text);
bool is_qos_equal(const rmw_qos_profile_t * left, const rmw_qos_profile_t * right);

// Asserts that `call` returns `code` with an error message containing `substring`, and resets it.
#define CHECK_FAILS(code, substring, call) \
  check_failed(SOURCE_LOCATION(#call), call, code, substring)
// Like CHECK_FAILS, and asserts that the cache, the outputs and the heap are unchanged.
#define CHECK_FAILS_ATOMICALLY(code, substring, call) \
  (save_state(), check_failed(SOURCE_LOCATION(#call), call, code, substring), \
    check_state_unchanged(SOURCE_LOCATION(#call)))
#define CHECK_REJECTED(substring, call) \
  CHECK_FAILS_ATOMICALLY(RMW_RET_INVALID_ARGUMENT, substring, call)

void check_failed(
  source_location_t location, rmw_ret_t actual, rmw_ret_t expected, const char * substring);
void save_state(void);
void check_state_unchanged(source_location_t location);

// Initializes zeroed `options`. `enclave` and `security_root` may be null.
void init_options(rmw_init_options_t * options, const char * enclave, const char * security_root);

// Captures stderr between the two calls. The returned text is valid until the next capture.
void start_stderr_capture(void);
const char * finish_stderr_capture(void);

#endif  // SUPPORT__FIXTURE_H_
