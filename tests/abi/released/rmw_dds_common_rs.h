// The declarations of rmw_dds_common_rs.h in release 0.2.0.
#ifndef RMW_DDS_COMMON_RS_H_
#define RMW_DDS_COMMON_RS_H_
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include "rmw_dds_common_rs_distro.h"
#define RDC_VERSION_MAJOR 0
#define RDC_VERSION_MINOR 2
#define RDC_VERSION_PATCH 0
#define RDC_VERSION (((RDC_VERSION_MAJOR * 10000) + (RDC_VERSION_MINOR * 100)) + RDC_VERSION_PATCH)
typedef enum rdc_problem_t {
  RDC_PROBLEM_INCOMPATIBLE_QOS = 1,
  RDC_PROBLEM_TYPE_MISMATCH,
  RDC_PROBLEM_TYPE_HASH_MISMATCH,
  RDC_PROBLEM_NO_PUBLISHER,
  RDC_PROBLEM_NO_SERVER,
  RDC_PROBLEM_DUPLICATE_NODE_NAME,
  RDC_PROBLEM_UNCLAIMED_ENDPOINT,
  RDC_PROBLEM_KEY_MISMATCH,
  RDC_PROBLEM_NO_ANNOUNCEMENT,
  RDC_PROBLEM_HUMBLE_PEER,
  RDC_PROBLEM_DUPLICATE_SERVER,
  RDC_PROBLEM_MIXED_VENDORS,
  RDC_PROBLEM_MISSES_LATCHED,
} rdc_problem_t;
typedef enum rdc_change_t {
  RDC_CHANGE_ADDED = 1,
  RDC_CHANGE_REMOVED,
  RDC_CHANGE_UPDATED,
} rdc_change_t;
typedef enum rdc_subject_t {
  RDC_SUBJECT_GRAPH = 1,
  RDC_SUBJECT_PARTICIPANT,
  RDC_SUBJECT_NODE,
  RDC_SUBJECT_ENDPOINT,
  RDC_SUBJECT_CLAIM,
} rdc_subject_t;
typedef struct rdc_buffer_t rdc_buffer_t;
typedef struct rdc_context_impl_t rdc_context_impl_t;
typedef struct rdc_watch_impl_t rdc_watch_impl_t;
typedef struct rdc_string_t {
  const char *data;
  size_t size;
} rdc_string_t;
typedef struct rdc_text_t {
  char *data;
  size_t size;
  rcutils_allocator_t allocator;
} rdc_text_t;
typedef struct rdc_security_file_t {
  const char *attribute;
  struct rdc_text_t uri;
} rdc_security_file_t;
typedef struct rdc_security_files_t {
  struct rdc_security_file_t *files;
  size_t size;
  rcutils_allocator_t allocator;
} rdc_security_files_t;
typedef uint32_t rdc_type_support_kind_t;
typedef struct rdc_type_support_t {
  rdc_type_support_kind_t kind;
  const void *members;
} rdc_type_support_t;
typedef struct rdc_graph_cache_t {
  void *impl;
} rdc_graph_cache_t;
typedef rmw_ret_t (*rdc_demangle_function_t)(void *state,
                                             struct rdc_string_t name,
                                             struct rdc_buffer_t *result);
typedef struct rdc_demangler_t {
  rdc_demangle_function_t function;
  void *state;
  const void *identity;
} rdc_demangler_t;
typedef struct rdc_filter_t {
  struct rdc_demangler_t topics;
  struct rdc_demangler_t types;
} rdc_filter_t;
typedef struct rdc_endpoint_t {
  rmw_endpoint_type_t kind;
  const rmw_gid_t *gid;
  const rmw_gid_t *participant;
  struct rdc_string_t topic;
  struct rdc_string_t type_name;
  const rmw_qos_profile_t *qos;
  const rosidl_type_hash_t *type_hash;
  const rosidl_type_hash_t *service_type_hash;
} rdc_endpoint_t;
typedef struct rdc_effect_t {
  bool applied;
  bool notified;
} rdc_effect_t;
typedef struct rdc_node_entities_t {
  struct rdc_string_t node_name;
  struct rdc_string_t node_namespace;
  const uint8_t *reader_gids;
  size_t reader_count;
  const uint8_t *writer_gids;
  size_t writer_count;
} rdc_node_entities_t;
typedef struct rdc_announcement_t {
  rmw_gid_t participant;
  const struct rdc_node_entities_t *nodes;
  size_t node_count;
} rdc_announcement_t;
typedef struct rdc_finding_t {
  enum rdc_problem_t problem;
  bool is_error;
  rmw_qos_policy_kind_t policy;
  struct rdc_text_t topic;
  rcutils_string_array_t nodes;
  struct rdc_text_t message;
} rdc_finding_t;
typedef struct rdc_diagnosis_t {
  struct rdc_finding_t *findings;
  size_t size;
  rcutils_allocator_t allocator;
} rdc_diagnosis_t;
typedef uint32_t rdc_action_t;
typedef uint32_t rdc_entity_t;
typedef struct rdc_update_t {
  rdc_action_t action;
  rdc_entity_t entity;
  struct rdc_string_t node_name;
  struct rdc_string_t node_namespace;
  const rmw_gid_t *writer;
  const rmw_gid_t *reader;
} rdc_update_t;
typedef rmw_ret_t (*rdc_publish_function_t)(void *state,
                                            const struct rdc_announcement_t *announcement);
typedef struct rdc_watch_t {
  struct rdc_watch_impl_t *impl;
} rdc_watch_t;
typedef struct rdc_event_t {
  uint64_t generation;
  enum rdc_change_t change;
  enum rdc_subject_t subject;
  rmw_gid_t participant;
  struct rdc_string_t enclave;
  struct rdc_string_t node_name;
  struct rdc_string_t node_namespace;
  rmw_endpoint_type_t kind;
  rmw_gid_t gid;
  struct rdc_string_t topic;
  struct rdc_string_t type_name;
  rmw_qos_profile_t qos;
  const rosidl_type_hash_t *type_hash;
  const rosidl_type_hash_t *service_type_hash;
} rdc_event_t;
typedef struct rdc_context_t {
  struct rdc_graph_cache_t graph_cache;
  struct rdc_text_t enclave;
  struct rdc_text_t user_data;
  struct rdc_security_files_t security_files;
  struct rdc_context_impl_t *impl;
} rdc_context_t;
typedef struct rdc_context_options_t {
  size_t struct_size;
  const rmw_gid_t *participant;
  rdc_publish_function_t publish;
  rdc_publish_function_t publish_deferred;
  const char *rmw_identifier;
  rmw_ret_t (*changed)(void *state);
  void *state;
} rdc_context_options_t;
#define RDC_RET_FILE_ABSENT 1001
#define RDC_RET_INTERRUPTED 1002
#define RDC_RET_UNKNOWN_PARTICIPANT 1003
#define RDC_RET_FINALIZED 1004
#define RDC_TYPE_SUPPORT_INVALID 0
#define RDC_TYPE_SUPPORT_C 1
#define RDC_TYPE_SUPPORT_CPP 2
#define RDC_ADD 1
#define RDC_REMOVE 2
#define RDC_ENTITY_NODE 1
#define RDC_ENTITY_PUBLISHER 2
#define RDC_ENTITY_SUBSCRIPTION 3
#define RDC_ENTITY_CLIENT 4
#define RDC_ENTITY_SERVICE 5
#ifdef __cplusplus
extern "C" {
#endif // __cplusplus
struct rdc_string_t rdc_str(const char *string);
rmw_ret_t rdc_text_fini(struct rdc_text_t *text);
rmw_ret_t rdc_printable(struct rdc_string_t name,
                        const rcutils_allocator_t *allocator,
                        struct rdc_text_t *text);
rmw_ret_t rdc_gid_compare(const rmw_gid_t *left, const rmw_gid_t *right, int *order);
rmw_ret_t rdc_gid_to_text(const rmw_gid_t *gid,
                          const rcutils_allocator_t *allocator,
                          struct rdc_text_t *text);
rmw_time_t rdc_clamp_time_to_dds(rmw_time_t time);
rmw_ret_t rdc_init_options_init(const char *identifier,
                                rmw_init_options_t *options,
                                rcutils_allocator_t allocator);
rmw_ret_t rdc_init_options_copy(const char *identifier,
                                const rmw_init_options_t *source,
                                rmw_init_options_t *destination);
rmw_ret_t rdc_init_options_fini(const char *identifier, rmw_init_options_t *options);
rmw_ret_t rdc_dds_topic_name(struct rdc_string_t name,
                             const rcutils_allocator_t *allocator,
                             struct rdc_text_t *text);
rmw_ret_t rdc_dds_request_topic_name(struct rdc_string_t name,
                                     const rcutils_allocator_t *allocator,
                                     struct rdc_text_t *text);
rmw_ret_t rdc_dds_reply_topic_name(struct rdc_string_t name,
                                   const rcutils_allocator_t *allocator,
                                   struct rdc_text_t *text);
rmw_ret_t rdc_demangle_ros_topic(struct rdc_string_t name,
                                 const rcutils_allocator_t *allocator,
                                 struct rdc_text_t *text);
rmw_ret_t rdc_demangle_ros_service_name(struct rdc_string_t name,
                                        const rcutils_allocator_t *allocator,
                                        struct rdc_text_t *text);
rmw_ret_t rdc_demangle_ros_type(struct rdc_string_t name,
                                const rcutils_allocator_t *allocator,
                                struct rdc_text_t *text);
rmw_ret_t rdc_demangle_ros_service_type(struct rdc_string_t name,
                                        const rcutils_allocator_t *allocator,
                                        struct rdc_text_t *text);
rmw_ret_t rdc_is_regular_ros_topic(struct rdc_string_t topic, bool *result);
rmw_ret_t rdc_is_ros_service_request_topic(struct rdc_string_t topic, bool *result);
rmw_ret_t rdc_is_ros_service_reply_topic(struct rdc_string_t topic, bool *result);
rmw_ret_t rdc_qos_check_compatible(const rmw_qos_profile_t *publisher,
                                   const rmw_qos_profile_t *subscription,
                                   rmw_qos_compatibility_type_t *compatibility,
                                   char *reason,
                                   size_t reason_size);
rmw_ret_t rdc_qos_has_best_available(const rmw_qos_profile_t *profile, bool *result);
rmw_ret_t rdc_qos_choose_best_available(rmw_endpoint_type_t kind,
                                        const rmw_topic_endpoint_info_array_t *peers,
                                        rmw_qos_profile_t *profile);
rmw_ret_t rdc_qos_choose_for_service(rmw_qos_profile_t *profile);
rmw_ret_t rdc_report_error(struct rdc_string_t call);
rmw_ret_t rdc_security_files_find(struct rdc_string_t root,
                                  struct rdc_string_t prefix,
                                  bool supports_pkcs11,
                                  const rcutils_allocator_t *allocator,
                                  struct rdc_security_files_t *files,
                                  int *os_error);
rmw_ret_t rdc_security_files_make_unusable(struct rdc_string_t prefix,
                                           const rcutils_allocator_t *allocator,
                                           struct rdc_security_files_t *files);
rmw_ret_t rdc_security_files_fini(struct rdc_security_files_t *files);
rmw_ret_t rdc_get_type_support(const rosidl_message_type_support_t *handle,
                               struct rdc_type_support_t *type_support);
rmw_ret_t rdc_get_service_type_support(const rosidl_service_type_support_t *handle,
                                       struct rdc_type_support_t *request,
                                       struct rdc_type_support_t *response);
rmw_ret_t rdc_dds_type_name(const struct rdc_type_support_t *type_support,
                            const rcutils_allocator_t *allocator,
                            struct rdc_text_t *text);
rmw_ret_t rdc_parse_enclave_from_user_data(const uint8_t *user_data,
                                           size_t size,
                                           struct rdc_string_t *enclave);
#if defined(RDC_SINCE_JAZZY)
rmw_ret_t rdc_parse_type_hash_from_user_data(const uint8_t *user_data,
                                             size_t size,
                                             rosidl_type_hash_t *type_hash);
#endif
#if defined(RDC_SINCE_JAZZY)
rmw_ret_t rdc_parse_service_type_hash_from_user_data(const uint8_t *user_data,
                                                     size_t size,
                                                     rosidl_type_hash_t *type_hash);
#endif
#if defined(RDC_SINCE_JAZZY)
rmw_ret_t rdc_encode_type_hash_for_user_data(const rosidl_type_hash_t *type_hash,
                                             const rcutils_allocator_t *allocator,
                                             struct rdc_text_t *text);
#endif
#if defined(RDC_SINCE_JAZZY)
rmw_ret_t rdc_encode_service_type_hash_for_user_data(const rosidl_type_hash_t *type_hash,
                                                     const rcutils_allocator_t *allocator,
                                                     struct rdc_text_t *text);
#endif
uint32_t rdc_version(void);
rmw_ret_t rdc_graph_cache_init(struct rdc_graph_cache_t *cache);
rmw_ret_t rdc_graph_cache_init_from_node(struct rdc_graph_cache_t *cache,
                                         struct rdc_string_t node_name,
                                         struct rdc_string_t node_namespace);
rmw_ret_t rdc_graph_cache_fini(struct rdc_graph_cache_t *cache);
rmw_ret_t rdc_graph_cache_set_on_change_callback(const struct rdc_graph_cache_t *cache,
                                                 void (*callback)(void *state),
                                                 void *state);
rmw_ret_t rdc_buffer_append(struct rdc_buffer_t *buffer, struct rdc_string_t bytes);
const struct rdc_filter_t *rdc_filter_topics(void);
const struct rdc_filter_t *rdc_filter_services(void);
const struct rdc_filter_t *rdc_filter_requests(void);
const struct rdc_filter_t *rdc_filter_replies(void);
const struct rdc_filter_t *rdc_filter_raw(void);
rmw_ret_t rdc_graph_cache_add_endpoint(const struct rdc_graph_cache_t *cache,
                                       const struct rdc_endpoint_t *endpoint,
                                       struct rdc_effect_t *effect);
rmw_ret_t rdc_graph_cache_remove_endpoint(const struct rdc_graph_cache_t *cache,
                                          rmw_endpoint_type_t kind,
                                          const rmw_gid_t *gid,
                                          struct rdc_effect_t *effect);
rmw_ret_t rdc_graph_cache_add_participant(const struct rdc_graph_cache_t *cache,
                                          const rmw_gid_t *participant,
                                          struct rdc_string_t enclave,
                                          struct rdc_effect_t *effect);
rmw_ret_t rdc_graph_cache_remove_participant(const struct rdc_graph_cache_t *cache,
                                             const rmw_gid_t *participant,
                                             struct rdc_effect_t *effect);
rmw_ret_t rdc_graph_cache_announce(const struct rdc_graph_cache_t *cache,
                                   const struct rdc_announcement_t *announcement,
                                   struct rdc_effect_t *effect);
rmw_ret_t rdc_graph_cache_dump(const struct rdc_graph_cache_t *cache,
                               const rcutils_allocator_t *allocator,
                               struct rdc_text_t *text);
rmw_ret_t rdc_graph_cache_to_json(const struct rdc_graph_cache_t *cache,
                                  const rcutils_allocator_t *allocator,
                                  struct rdc_text_t *text);
rmw_ret_t rdc_graph_cache_to_dot(const struct rdc_graph_cache_t *cache,
                                 const rcutils_allocator_t *allocator,
                                 struct rdc_text_t *text);
rmw_ret_t rdc_graph_cache_diagnose(const struct rdc_graph_cache_t *cache,
                                   const rcutils_allocator_t *allocator,
                                   struct rdc_diagnosis_t *diagnosis);
rmw_ret_t rdc_diagnosis_fini(struct rdc_diagnosis_t *diagnosis);
rmw_ret_t rdc_graph_cache_update(const struct rdc_graph_cache_t *cache,
                                 const rmw_gid_t *participant,
                                 const struct rdc_update_t *update);
rmw_ret_t rdc_graph_cache_get_announcement(const struct rdc_graph_cache_t *cache,
                                           const rmw_gid_t *participant,
                                           rdc_publish_function_t receive,
                                           void *state);
rmw_ret_t rdc_graph_cache_count_endpoints(const struct rdc_graph_cache_t *cache,
                                          rmw_endpoint_type_t kind,
                                          struct rdc_string_t topic,
                                          size_t *count);
rmw_ret_t rdc_graph_cache_count_nodes(const struct rdc_graph_cache_t *cache, size_t *count);
rmw_ret_t rdc_graph_cache_get_endpoints_info(const struct rdc_graph_cache_t *cache,
                                             rmw_endpoint_type_t kind,
                                             struct rdc_string_t topic,
                                             const struct rdc_demangler_t *types,
                                             const rcutils_allocator_t *allocator,
                                             rmw_topic_endpoint_info_array_t *endpoints_info);
rmw_ret_t rdc_graph_cache_get_names_and_types(const struct rdc_graph_cache_t *cache,
                                              const struct rdc_filter_t *filter,
                                              const rcutils_allocator_t *allocator,
                                              rmw_names_and_types_t *names_and_types);
rmw_ret_t rdc_graph_cache_get_names_and_types_by_node(const struct rdc_graph_cache_t *cache,
                                                      rmw_endpoint_type_t kind,
                                                      struct rdc_string_t node_name,
                                                      struct rdc_string_t node_namespace,
                                                      const struct rdc_filter_t *filter,
                                                      const rcutils_allocator_t *allocator,
                                                      rmw_names_and_types_t *names_and_types);
rmw_ret_t rdc_graph_cache_get_node_names(const struct rdc_graph_cache_t *cache,
                                         const rcutils_allocator_t *allocator,
                                         rcutils_string_array_t *node_names,
                                         rcutils_string_array_t *node_namespaces,
                                         rcutils_string_array_t *enclaves);
#if defined(RDC_SINCE_LYRICAL)
rmw_ret_t rdc_graph_cache_get_service_endpoints_info(const struct rdc_graph_cache_t *cache,
                                                     rmw_endpoint_type_t kind,
                                                     const rmw_topic_endpoint_info_array_t *readers_info,
                                                     const rmw_topic_endpoint_info_array_t *writers_info,
                                                     const rcutils_allocator_t *allocator,
                                                     rmw_service_endpoint_info_array_t *endpoints_info);
#endif
rmw_ret_t rdc_graph_cache_get_generation(const struct rdc_graph_cache_t *cache,
                                         uint64_t *generation);
rmw_ret_t rdc_graph_cache_wait(const struct rdc_graph_cache_t *cache,
                               const rmw_time_t *timeout,
                               uint64_t *generation);
rmw_ret_t rdc_watch_init(struct rdc_watch_t *watch, const struct rdc_graph_cache_t *cache);
rmw_ret_t rdc_watch_take(struct rdc_watch_t *watch,
                         const rmw_time_t *timeout,
                         struct rdc_event_t *event);
rmw_ret_t rdc_watch_fini(struct rdc_watch_t *watch);
rmw_ret_t rdc_context_init(struct rdc_context_t *context,
                           const char *identifier,
                           const rmw_init_options_t *options,
                           struct rdc_string_t file_prefix,
                           bool supports_pkcs11);
rmw_ret_t rdc_context_start(const struct rdc_context_t *context,
                            const rmw_gid_t *participant,
                            rdc_publish_function_t publish,
                            void *state);
rmw_ret_t rdc_context_init_with_cache(struct rdc_context_t *context,
                                      const struct rdc_graph_cache_t *cache,
                                      const struct rdc_context_options_t *options);
rmw_ret_t rdc_context_enable_pacing(const struct rdc_context_t *context);
rmw_ret_t rdc_context_update(const struct rdc_context_t *context,
                             const struct rdc_update_t *update);
rmw_ret_t rdc_context_fini(struct rdc_context_t *context);
#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
#endif  /* RMW_DDS_COMMON_RS_H_ */
#ifndef RDC_LIBRARY_FOR_OUR_GIDS
#if RMW_GID_STORAGE_SIZE == 24
#define RDC_LIBRARY_FOR_OUR_GIDS rdc_library_for_24_byte_gids
#else
#define RDC_LIBRARY_FOR_OUR_GIDS rdc_library_for_16_byte_gids
#endif
#ifdef __cplusplus
extern "C" const uint8_t RDC_LIBRARY_FOR_OUR_GIDS;
#else
extern const uint8_t RDC_LIBRARY_FOR_OUR_GIDS;
#endif
#if __has_attribute(retain)
__attribute__((retain))
#endif
__attribute__((used)) static const uint8_t * const rdc_gid_size_check = &RDC_LIBRARY_FOR_OUR_GIDS;
#endif
