// Init options, with the codes that rmw documents.
#include "support/fixture.h"

TEST(new_options_have_the_rmw_defaults)
{
  CHECK_OK(rdc_init_options_init(RMW_IDENTIFIER, &outputs.options, *allocator));
  CHECK_STREQ(outputs.options.implementation_identifier, RMW_IDENTIFIER);
  CHECK(outputs.options.instance_id == 0 && outputs.options.domain_id == RMW_DEFAULT_DOMAIN_ID);
  CHECK(outputs.options.enclave == NULL && outputs.options.impl == NULL);
  CHECK(memcmp(&outputs.options.allocator, allocator, sizeof(*allocator)) == 0);
  CHECK_EQ(outputs.options.security_options.enforce_security, RMW_SECURITY_ENFORCEMENT_PERMISSIVE);
  CHECK(outputs.options.security_options.security_root_path == NULL);
#ifdef RDC_SINCE_JAZZY
  const rmw_discovery_options_t * discovery_options = &outputs.options.discovery_options;
  CHECK_EQ(discovery_options->automatic_discovery_range, RMW_AUTOMATIC_DISCOVERY_RANGE_LOCALHOST);
  CHECK_EQ(discovery_options->static_peers_count, 0);
#endif
  CHECK_OK(rdc_init_options_copy(RMW_IDENTIFIER, &outputs.options, &outputs.options_copy));
  CHECK(outputs.options_copy.enclave == NULL);
  CHECK(outputs.options_copy.security_options.security_root_path == NULL);
}

TEST(copy_stays_valid_after_its_source_is_finalised)
{
  outputs.options = outputs.options_copy = rmw_get_zero_initialized_init_options();
  init_options(&outputs.options, "/robot", "/keys");
  outputs.options.instance_id = 7;
  outputs.options.domain_id = 42;
  outputs.options.impl = (rmw_init_options_impl_t *)&outputs;
  outputs.options.security_options.enforce_security = RMW_SECURITY_ENFORCEMENT_ENFORCE;
#ifdef RDC_SINCE_JAZZY
  rmw_discovery_options_t * discovery_options = &outputs.options.discovery_options;
  CHECK_OK(rmw_discovery_options_init(discovery_options, 2, &outputs.options.allocator));
  discovery_options->automatic_discovery_range = RMW_AUTOMATIC_DISCOVERY_RANGE_OFF;
  strcpy(discovery_options->static_peers[1].peer_address, "peer");
#endif
  CHECK_OK(rdc_init_options_copy(RMW_IDENTIFIER, &outputs.options, &outputs.options_copy));
  CHECK_OK(rdc_init_options_fini(RMW_IDENTIFIER, &outputs.options));
  CHECK(outputs.options_copy.instance_id == 7 && outputs.options_copy.domain_id == 42);
  CHECK((void *)outputs.options_copy.impl == &outputs);
  CHECK_STREQ(outputs.options_copy.enclave, "/robot");
  CHECK_STREQ(outputs.options_copy.security_options.security_root_path, "/keys");
  CHECK_EQ(
    outputs.options_copy.security_options.enforce_security, RMW_SECURITY_ENFORCEMENT_ENFORCE);
#ifdef RDC_SINCE_JAZZY
  discovery_options = &outputs.options_copy.discovery_options;
  CHECK_EQ(discovery_options->automatic_discovery_range, RMW_AUTOMATIC_DISCOVERY_RANGE_OFF);
  CHECK_EQ(discovery_options->static_peers_count, 2);
  CHECK_STREQ(discovery_options->static_peers[1].peer_address, "peer");
#endif
}

TEST(options_are_initialised_once_and_finalised_once)
{
  for (int iteration = 0; iteration < 2; ++iteration) {
    CHECK_REJECTED("not initialised", rdc_init_options_fini(RMW_IDENTIFIER, &outputs.options));
    CHECK_REJECTED(
      "not initialised",
      rdc_init_options_copy(RMW_IDENTIFIER, &outputs.options, &outputs.options_copy));
    init_options(&outputs.options, "/robot", "/keys");
    CHECK_REJECTED(
      "not zero-initialised", rdc_init_options_init(RMW_IDENTIFIER, &outputs.options, *allocator));
    CHECK_REJECTED(
      "not zero-initialised",
      rdc_init_options_copy(RMW_IDENTIFIER, &outputs.options, &outputs.options));
    CHECK_OK(rdc_init_options_fini(RMW_IDENTIFIER, &outputs.options));
    CHECK(!outputs.options.implementation_identifier && !outputs.options.enclave);
    CHECK(heap.block_count == 0);
  }
}

TEST(options_of_another_rmw_are_rejected)
{
  const rmw_ret_t expected_code = RMW_RET_INCORRECT_RMW_IMPLEMENTATION;
  init_options(&outputs.options, "/robot", NULL);
  CHECK_FAILS_ATOMICALLY(
    expected_code, RMW_IDENTIFIER,
    rdc_init_options_copy("other", &outputs.options, &outputs.options_copy));
  CHECK_FAILS_ATOMICALLY(
    expected_code, RMW_IDENTIFIER, rdc_init_options_fini("other", &outputs.options));
  CHECK_FAILS_ATOMICALLY(
    expected_code, RMW_IDENTIFIER,
    rdc_context_init(&outputs.context, "other", &outputs.options, STR(""), false));
  // The identifier is compared by content, not by address.
  CHECK_OK(rdc_init_options_fini((char[]){RMW_IDENTIFIER}, &outputs.options));
}

TEST(null_arguments_are_rejected)
{
  init_options(&outputs.options, "/robot", NULL);
  CHECK_REJECTED(
    "identifier is null", rdc_init_options_init(NULL, &outputs.options_copy, *allocator));
  CHECK_REJECTED("options is null", rdc_init_options_init(RMW_IDENTIFIER, NULL, *allocator));
  CHECK_REJECTED(
    "identifier is null", rdc_init_options_copy(NULL, &outputs.options, &outputs.options_copy));
  CHECK_REJECTED(
    "source is null", rdc_init_options_copy(RMW_IDENTIFIER, NULL, &outputs.options_copy));
  CHECK_REJECTED(
    "destination is null", rdc_init_options_copy(RMW_IDENTIFIER, &outputs.options, NULL));
  CHECK_REJECTED("identifier is null", rdc_init_options_fini(NULL, &outputs.options));
  CHECK_REJECTED("options is null", rdc_init_options_fini(RMW_IDENTIFIER, NULL));
}
