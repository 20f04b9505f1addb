// The C functions that mangle and demangle names. tests/core/names.rs tests the rules.
#include "support/graph.h"

typedef rmw_ret_t (* convert_name_t)(rdc_string_t, const rcutils_allocator_t *, rdc_text_t *);

TEST(each_function_applies_its_own_conversion)
{
  static const struct {convert_name_t convert_name; const char * input, * expected;} rows[] = {
    {rdc_dds_topic_name, "/chatter", "rt/chatter"},
    {rdc_dds_request_topic_name, "/add", "rq/addRequest"},
    {rdc_dds_reply_topic_name, "/add", "rr/addReply"},
    {rdc_demangle_ros_topic, "rt/rt/\xff", "/rt/\xff"},
    {rdc_demangle_ros_service_name, "rq/addRequest", "/add"},
    {rdc_demangle_ros_type, REQUEST_TYPE, "std_srvs/srv/Empty_Request"},
    {rdc_demangle_ros_service_type, REQUEST_TYPE, "std_srvs/srv/Empty"},
    {rdc_printable, "\xc3\xa9\"\x1b\n\\\xff\xc2\x9b\x7f",
      "\xc3\xa9\"\\x1b\\x0a\\\\\\xff\\xc2\\x9b\\x7f"},
  };
  FOR_EACH_ROW(i, rows) {
    CHECK_OK(rows[i].convert_name(STR(rows[i].input), allocator, &outputs.text));
    CHECK_STREQ(take_text(), rows[i].expected);
  }
}

TEST(each_predicate_accepts_only_its_own_channel)
{
  static rmw_ret_t(*const predicates[])(rdc_string_t, bool *) = {
    rdc_is_regular_ros_topic, rdc_is_ros_service_request_topic, rdc_is_ros_service_reply_topic};
  static const char * const topics[] = {"rt/aRequest", "rq/aRequest", "rr/aReply", "other"};
  FOR_EACH_ROW(i, predicates) {
    for (size_t j = 0; j < ARRAY_LENGTH(topics); ++j) {
      outputs.is_match = i != j;
      CHECK_OK(predicates[i](STR(topics[j]), &outputs.is_match));
      CHECK_EQ(outputs.is_match, i == j);
    }
    CHECK_REJECTED("is null", predicates[i](NULL_STRING, &outputs.is_match));
    CHECK_REJECTED("result is null", predicates[i](STR("rt/a"), NULL));
  }
}

TEST(text_keeps_embedded_nul_and_is_nul_terminated)
{
  CHECK_OK(rdc_dds_topic_name((rdc_string_t){"/a\0b and more", 4}, allocator, &outputs.text));
  CHECK_EQ(outputs.text.size, 6);
  CHECK(memcmp(outputs.text.data, "rt/a\0b", 7) == 0);
}
