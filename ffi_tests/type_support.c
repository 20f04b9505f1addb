// The C functions for rosidl handles. tests/core/type_support.rs tests the rules.
#include "rosidl_typesupport_interface/macros.h"
#include "rosidl_typesupport_introspection_c/service_introspection.h"
#include "support/fixture.h"

// Every backend exports its handles with C linkage, the C++ ones too.
#define GETTER(backend, message) \
  ROSIDL_TYPESUPPORT_INTERFACE__MESSAGE_SYMBOL_NAME( \
    rosidl_typesupport_ ## backend, rmw_dds_common, msg, message)
#define DECLARE_GETTERS(message) \
  const rosidl_message_type_support_t * GETTER(c, message)(void), * GETTER(cpp, message)(void), \
  * GETTER(introspection_c, message)(void), * GETTER(introspection_cpp, message)(void)

DECLARE_GETTERS(Gid);
DECLARE_GETTERS(NodeEntitiesInfo);
DECLARE_GETTERS(ParticipantEntitiesInfo);

#define C_BACKEND "rosidl_typesupport_introspection_c"
#define CPP_BACKEND "rosidl_typesupport_introspection_cpp"
#define TYPE_PREFIX "rmw_dds_common::msg::dds_::"

typedef rosidl_typesupport_introspection_c__MessageMembers members_t;
// The C++ ServiceMembers starts with the same four fields.
typedef rosidl_typesupport_introspection_c__ServiceMembers service_members_t;

static const char * get_type_name(const rdc_type_support_t * type)
{
  CHECK_OK(rdc_dds_type_name(type, allocator, &outputs.text));
  return take_text();
}

static bool is_invalid_type(rdc_type_support_t type)
{
  return type.kind == RDC_TYPE_SUPPORT_INVALID && type.members == NULL;
}

TEST(generated_handles_resolve_to_the_backend_of_their_language)
{
#define ROW(backend, language, kind, message) \
  {GETTER(backend, message)(), GETTER(introspection_ ## language, message)()->data, \
    RDC_TYPE_SUPPORT_ ## kind, TYPE_PREFIX #message "_"}
#define ROWS(message) \
  ROW(c, c, C, message), ROW(introspection_c, c, C, message), \
  ROW(cpp, cpp, CPP, message), ROW(introspection_cpp, cpp, CPP, message)
  const struct
  {
    const rosidl_message_type_support_t * handle;
    const void * members;
    rdc_type_support_kind_t kind;
    const char * name;
  } rows[] = {ROWS(Gid), ROWS(NodeEntitiesInfo), ROWS(ParticipantEntitiesInfo)};
  FOR_EACH_ROW(i, rows) {
    CHECK_OK(rdc_get_type_support(rows[i].handle, &outputs.type));
    CHECK_EQ(outputs.type.kind, rows[i].kind);
    CHECK(outputs.type.members == rows[i].members);
    CHECK_STREQ(get_type_name(&outputs.type), rows[i].name);
  }
}

TEST(missing_backend_preserves_the_error_state)
{
  start_stderr_capture();
  RCUTILS_SET_ERROR_MSG("earlier");
  CHECK_FAILS(RMW_RET_OK, "earlier", rdc_get_type_support(GETTER(c, Gid)(), &outputs.type));
  CHECK_STREQ(finish_stderr_capture(), "");
}

TEST(handle_without_introspection_is_invalid_and_has_a_placeholder_name)
{
  const rosidl_message_type_support_t handles[] = {
    {.typesupport_identifier = "dds", .data = "", .func = get_message_typesupport_handle_function},
    {.typesupport_identifier = C_BACKEND, .func = get_message_typesupport_handle_function},
    {.typesupport_identifier = C_BACKEND, .data = ""},
  };
  FOR_EACH_ROW(i, handles) {
    outputs.type = (rdc_type_support_t){RDC_TYPE_SUPPORT_C, ""};
    CHECK_OK(rdc_get_type_support(&handles[i], &outputs.type));
    CHECK(is_invalid_type(outputs.type));
    CHECK_STREQ(get_type_name(&outputs.type), "_TYPE_NAME_UNKNOWN_");
  }
  CHECK_STREQ(
    get_type_name(&(rdc_type_support_t){RDC_TYPE_SUPPORT_CPP, NULL}), "_TYPE_NAME_UNKNOWN_");
  CHECK_STREQ(
    get_type_name(&(rdc_type_support_t){RDC_TYPE_SUPPORT_C, &(members_t){0}}),
    "_TYPE_NAME_UNKNOWN_");
}

static void resolve_service(const char * backend, const void * request, const void * response)
{
  const service_members_t members = {.request_members_ = request, .response_members_ = response};
  const rosidl_service_type_support_t handle = {
    .typesupport_identifier = backend, .data = &members,
    .func = get_service_typesupport_handle_function};
  outputs.type = outputs.response = (rdc_type_support_t){99, ""};
  CHECK_OK(rdc_get_service_type_support(&handle, &outputs.type, &outputs.response));
}

TEST(service_outputs_are_both_valid_or_both_invalid)
{
#define REQUEST_AND_RESPONSE(backend) \
  GETTER(backend, Gid)()->data, GETTER(backend, NodeEntitiesInfo)()->data
  const struct
  {
    const char * backend;
    rdc_type_support_kind_t kind;
    const void * request, * response;
  } rows[] = {
    {C_BACKEND, RDC_TYPE_SUPPORT_C, REQUEST_AND_RESPONSE(introspection_c)},
    {CPP_BACKEND, RDC_TYPE_SUPPORT_CPP, REQUEST_AND_RESPONSE(introspection_cpp)},
  };
  FOR_EACH_ROW(i, rows) {
    resolve_service(rows[i].backend, rows[i].request, rows[i].response);
    CHECK(outputs.type.kind == rows[i].kind && outputs.response.kind == rows[i].kind);
    CHECK_STREQ(get_type_name(&outputs.type), TYPE_PREFIX "Gid_");
    CHECK_STREQ(get_type_name(&outputs.response), TYPE_PREFIX "NodeEntitiesInfo_");
    resolve_service(rows[i].backend, rows[i].request, NULL);
    CHECK(is_invalid_type(outputs.type) && is_invalid_type(outputs.response));
    resolve_service("other", rows[i].request, rows[i].response);
    CHECK(is_invalid_type(outputs.type) && is_invalid_type(outputs.response));
  }
}

TEST(null_arguments_and_unknown_kind_are_rejected)
{
  const rosidl_service_type_support_t service = {0};
  CHECK_REJECTED("handle is null", rdc_get_type_support(NULL, &outputs.type));
  CHECK_REJECTED("type_support is null", rdc_get_type_support(GETTER(c, Gid)(), NULL));
  CHECK_REJECTED(
    "handle is null", rdc_get_service_type_support(NULL, &outputs.type, &outputs.response));
  CHECK_REJECTED(
    "request is null", rdc_get_service_type_support(&service, NULL, &outputs.response));
  CHECK_REJECTED("response is null", rdc_get_service_type_support(&service, &outputs.type, NULL));
  CHECK_REJECTED("type_support is null", rdc_dds_type_name(NULL, allocator, &outputs.text));
  CHECK_REJECTED("kind", rdc_dds_type_name(&(rdc_type_support_t){3, ""}, allocator, &outputs.text));
}
