// Strings, GIDs, durations and error reports.
#include <stdint.h>

#include "support/graph.h"

TEST(rdc_str_borrows_its_argument)
{
  const char * text = "abc";
  CHECK(rdc_str(text).data == text && rdc_str(text).size == 3);
  CHECK(rdc_str(NULL).data == NULL && rdc_str(NULL).size != 0);
}

TEST(gids_sort_by_their_unsigned_bytes)
{
  const struct {const rmw_gid_t * left, * right; int order;} rows[] = {
    {GID(1), GID(2), -1}, {GID(1), GID(200), -1}, {GID(256), GID(255), 1},
    {GID(0), &(rmw_gid_t){.implementation_identifier = RMW_IDENTIFIER}, 0},
  };
  FOR_EACH_ROW(i, rows) {
    CHECK_OK(rdc_gid_compare(rows[i].left, rows[i].right, &outputs.order));
    CHECK_EQ(outputs.order, rows[i].order);
    CHECK_OK(rdc_gid_compare(rows[i].right, rows[i].left, &outputs.order));
    CHECK_EQ(outputs.order, -rows[i].order);
  }
  CHECK_REJECTED("left is null", rdc_gid_compare(NULL, GID(1), &outputs.order));
  CHECK_REJECTED("right is null", rdc_gid_compare(GID(1), NULL, &outputs.order));
  CHECK_REJECTED("order is null", rdc_gid_compare(GID(1), GID(1), NULL));
}

TEST(gid_is_formatted_as_dotted_hexadecimal)
{
  CHECK_OK(rdc_gid_to_text(GID(0xa0), allocator, &outputs.text));
  CHECK_STREQ(take_text(), GID_TEXT_PREFIX "a0");
  CHECK_REJECTED("gid is null", rdc_gid_to_text(NULL, allocator, &outputs.text));
}

TEST(duration_is_clamped_to_the_range_of_dds)
{
  const rmw_time_t clamped_time = rdc_clamp_time_to_dds((rmw_time_t)RMW_DURATION_INFINITE);
  CHECK_EQ(clamped_time.sec, INT32_MAX);
  CHECK_EQ(clamped_time.nsec, 999999999);
}

TEST(report_error_writes_one_line_to_stderr_and_resets_the_error)
{
  start_stderr_capture();
  CHECK_OK(rdc_report_error(STR("no error is set")));
  RCUTILS_SET_ERROR_MSG("two\nlines");
  CHECK_OK(rdc_report_error(STR("my call")));
  CHECK_STREQ(finish_stderr_capture(), "[WARN] [rmw_dds_common]: my call: two lines\n");
  CHECK_REJECTED("call is null", rdc_report_error(NULL_STRING));
}

TEST(long_name_in_an_error_message_is_escaped_and_truncated)
{
  char name[4096] = "";
  memset(name, '\x1b', sizeof(name) - 1);
  start_stderr_capture();
  CHECK_FAILS(
    RMW_RET_NODE_NAME_NON_EXISTENT, "\\x1b...' is not in the graph",
    rdc_graph_cache_get_names_and_types_by_node(
      cache, WRITER, STR(name), STR("/"), rdc_filter_raw(), allocator, &outputs.names_and_types));
  // rcutils warns on stderr if it must truncate a message.
  CHECK_STREQ(finish_stderr_capture(), "");
}

TEST(library_version_equals_header_version)
{
  CHECK_EQ(rdc_version(), RDC_VERSION);
  CHECK_EQ(RDC_VERSION, RDC_VERSION_MAJOR * 10000 + RDC_VERSION_MINOR * 100 + RDC_VERSION_PATCH);
}
