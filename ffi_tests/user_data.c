// The C functions for DDS user data. tests/core/user_data.rs tests the rules.
#include "support/graph.h"

#define DATA_AND_SIZE(string) (const uint8_t *)(string), strlen(string)

TEST(enclave_points_into_the_user_data)
{
  const char * user_data = "my_key=1;enclave=/a;";
  CHECK_OK(rdc_parse_enclave_from_user_data(DATA_AND_SIZE(user_data), &outputs.string));
  CHECK(outputs.string.data == strstr(user_data, "/a") && outputs.string.size == 2);
}

TEST(missing_enclave_returns_unsupported_and_null_arguments_are_rejected)
{
  save_state();
  CHECK_RETURNS(RMW_RET_UNSUPPORTED, rdc_parse_enclave_from_user_data(NULL, 0, &outputs.string));
  check_state_unchanged(SOURCE_LOCATION("the output"));
  CHECK_REJECTED("user_data is null", rdc_parse_enclave_from_user_data(NULL, 1, &outputs.string));
  CHECK_REJECTED("enclave is null", rdc_parse_enclave_from_user_data(NULL, 0, NULL));
}

#ifdef RDC_SINCE_JAZZY
#define HASH_TEXT "RIHS01_a700000000000000000000000000000000000000000000000000000000000000"

static const struct
{
  const char * encoded_text;
  rmw_ret_t absent_code;
  rmw_ret_t (* parse_hash)(const uint8_t *, size_t, rosidl_type_hash_t *);
  rmw_ret_t (* encode_hash)(const rosidl_type_hash_t *, const rcutils_allocator_t *, rdc_text_t *);
} fields[] = {
  {"typehash=" HASH_TEXT ";", RMW_RET_OK, rdc_parse_type_hash_from_user_data,
    rdc_encode_type_hash_for_user_data},
  {"sertypehash=" HASH_TEXT ";", RMW_RET_UNSUPPORTED, rdc_parse_service_type_hash_from_user_data,
    rdc_encode_service_type_hash_for_user_data},
};

TEST(hash_round_trips_under_its_key_and_unset_hash_encodes_as_empty)
{
  FOR_EACH_ROW(i, fields) {
    CHECK_OK(fields[i].encode_hash(HASH(0xa7), allocator, &outputs.text));
    CHECK_STREQ(take_text(), fields[i].encoded_text);
    outputs.hash = *HASH(1);
    CHECK_OK(fields[i].parse_hash(DATA_AND_SIZE(fields[i].encoded_text), &outputs.hash));
    CHECK(memcmp(&outputs.hash, HASH(0xa7), sizeof(outputs.hash)) == 0);
    CHECK_OK(fields[i].encode_hash(&(rosidl_type_hash_t){0}, allocator, &outputs.text));
    CHECK_STREQ(take_text(), "");
  }
}

TEST(absent_or_malformed_hash_zeroes_the_output)
{
  FOR_EACH_ROW(i, fields) {
    outputs.hash = *HASH(1);
    CHECK_RETURNS(fields[i].absent_code, fields[i].parse_hash(NULL, 0, &outputs.hash));
    CHECK(IS_ZERO(outputs.hash));
    outputs.hash = *HASH(1);
    CHECK_FAILS(
      RMW_RET_ERROR, "malformed type hash",
      fields[i].parse_hash(DATA_AND_SIZE("typehash=x;sertypehash=x;"), &outputs.hash));
    CHECK(IS_ZERO(outputs.hash));
  }
}

TEST(null_hash_arguments_are_rejected)
{
  FOR_EACH_ROW(i, fields) {
    CHECK_REJECTED("user_data is null", fields[i].parse_hash(NULL, 1, &outputs.hash));
    CHECK_REJECTED("type_hash is null", fields[i].parse_hash(NULL, 0, NULL));
    CHECK_REJECTED("type_hash is null", fields[i].encode_hash(NULL, allocator, &outputs.text));
  }
}
#endif
