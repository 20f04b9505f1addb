// rcutils writes to stderr when a message is too long or is overwritten. That write could block.
#include "support/graph.h"

TEST(a_message_replaces_an_earlier_one_without_writing_to_stderr)
{
  start_stderr_capture();
  RCUTILS_SET_ERROR_MSG("earlier");
  CHECK_FAILS(
    RMW_RET_INVALID_ARGUMENT, "cache is null",
    rdc_graph_cache_count_nodes(NULL, &outputs.item_count));
  CHECK_STREQ(finish_stderr_capture(), "");
}

TEST(a_long_message_is_truncated_in_the_middle)
{
  // Two-byte characters at even and odd offsets, so that truncation by bytes would split one.
  static const char * const prefixes[] = {"/dev/null/", "/dev/null/x"};
  FOR_EACH_ROW(i, prefixes) {
    char root_path[2000];
    strcpy(root_path, prefixes[i]);
    for (int depth = 0; depth < 150; ++depth) {
      strcat(root_path, "\xc3\xa9\xc3\xa9\xc3\xa9\xc3\xa9/x");
    }
    start_stderr_capture();
    CHECK_EQ(
      rdc_security_files_find(STR(root_path), STR(""), false, allocator, &outputs.files, NULL),
      RDC_RET_FILE_ABSENT);
    CHECK_STREQ(finish_stderr_capture(), "");
    const char * message = rcutils_get_error_state()->message;
    CHECK_CONTAINS(message, "security file '/dev/null/");
    CHECK_CONTAINS(message, "...");
    CHECK_CONTAINS(message, "/identity_ca.cert.pem' does not exist");
    CHECK(strstr(message, "\xc3...") == NULL && strstr(message, "...\xa9") == NULL);
    rcutils_reset_error();
  }
}

#ifdef RDC_SINCE_JAZZY
TEST(copying_options_with_a_peer_count_and_null_peers_is_rejected)
{
  init_options(&outputs.options, "/robot", "/keys");
  outputs.options.discovery_options.static_peers_count = 1;
  CHECK_REJECTED(
    "static_peers is null",
    rdc_init_options_copy(RMW_IDENTIFIER, &outputs.options, &outputs.options_copy));
  outputs.options.discovery_options.static_peers_count = 0;
}
#endif
