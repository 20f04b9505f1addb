// The C functions that find an enclave's files. tests/core/security.rs tests the rules.
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../tests/support/host.h"
#include "support/enclave.h"
#include "support/graph.h"

enum {PRIVATE_KEY_INDEX = 2, REQUIRED_FILE_COUNT = 6};
#define UNUSABLE_KEY_URI "file:/dev/null/broken_enclave/key.pem"

static int os_error;

static rmw_ret_t find_files(bool supports_pkcs11)
{
  os_error = 0;
  return rdc_security_files_find(
    STR("."), STR("file:"), supports_pkcs11, allocator, &outputs.files, &os_error);
}

static rmw_ret_t find_files_or_make_unusable(rdc_text_t * reason)
{
  return rdc_security_files_find_or_make_unusable(
    STR("."), STR("file:"), true, allocator, &outputs.files, reason);
}

static void check_and_free_files(size_t expected_count, const char * expected_key_uri)
{
  CHECK_EQ(outputs.files.size, expected_count);
  CHECK_STREQ(outputs.files.files[PRIVATE_KEY_INDEX].attribute, "PRIVATE_KEY");
  CHECK_STREQ(outputs.files.files[PRIVATE_KEY_INDEX].uri.data, expected_key_uri);
  CHECK_OK(rdc_security_files_fini(&outputs.files));
}

TEST(prefix_and_pkcs11_support_are_applied)
{
  enter_temporary_enclave();
  write_file("key.p11", "pkcs11:id=1", 11);
  CHECK_OK(find_files(false));
  check_and_free_files(REQUIRED_FILE_COUNT, "file:./key.pem");
  CHECK_OK(find_files(true));
  check_and_free_files(REQUIRED_FILE_COUNT, "pkcs11:id=1");
  CHECK_OK(find_files_or_make_unusable(&outputs.text));
  check_and_free_files(REQUIRED_FILE_COUNT, "pkcs11:id=1");
  CHECK(IS_ZERO(outputs.text));
}

TEST(absent_file_returns_file_absent_with_its_path)
{
  const char * message = "'./key.pem' does not exist";
  enter_temporary_enclave();
  CHECK(unlink("key.pem") == 0);
  CHECK_FAILS_ATOMICALLY(RDC_RET_FILE_ABSENT, message, find_files(true));
  CHECK_EQ(os_error, 0);
  CHECK_FAILS_ATOMICALLY(RDC_RET_FILE_ABSENT, message, find_files_or_make_unusable(&outputs.text));
}

static void check_unusable_enclave(const char * message, int expected_errno)
{
  CHECK_FAILS_ATOMICALLY(RMW_RET_ERROR, message, find_files(true));
  CHECK_EQ(os_error, expected_errno);
  CHECK_OK(find_files_or_make_unusable(&outputs.text));
  CHECK_CONTAINS(take_text(), message);
  check_and_free_files(REQUIRED_FILE_COUNT + 1, UNUSABLE_KEY_URI);
}

TEST(unusable_file_reports_its_path_cause_and_errno)
{
  drop_privileges();
  enter_temporary_enclave();
  CHECK(symlink("nowhere", "crl.pem") == 0);
  check_unusable_enclave("'./crl.pem' cannot be used: the path is a dangling link", EINVAL);
  CHECK(chmod("key.pem", 0) == 0);
  check_unusable_enclave("'./key.pem' cannot be used: Permission denied", EACCES);
  write_file("key.p11", "pkcs11:id=1", 11);
  CHECK(chmod("key.p11", 0) == 0);
  check_unusable_enclave("'./key.p11' cannot be used: Permission denied", EACCES);
  CHECK(chmod(".", 0) == 0);
  check_unusable_enclave("cannot be used: Permission denied", EACCES);
  CHECK(chmod("/proc/self/cwd", 0700) == 0);
}

TEST(invalid_arguments_are_rejected)
{
  const rdc_string_t path = STR(".");
  CHECK_REJECTED(
    "root is", rdc_security_files_find(NULL_STRING, path, true, allocator, &outputs.files, NULL));
  CHECK_REJECTED(
    "prefix is", rdc_security_files_find(path, NULL_STRING, true, allocator, &outputs.files, NULL));
  CHECK_REJECTED("reason is null", find_files_or_make_unusable(NULL));
  CHECK_REJECTED(
    "prefix is", rdc_security_files_make_unusable(NULL_STRING, allocator, &outputs.files));
  CHECK_REJECTED("allocator", rdc_security_files_make_unusable(path, NULL, &outputs.files));
  CHECK_REJECTED("files is null", rdc_security_files_make_unusable(path, allocator, NULL));
  CHECK_OK(rdc_security_files_make_unusable(STR("file:"), allocator, &outputs.files));
  CHECK_REJECTED(
    "not zero-init", rdc_security_files_make_unusable(path, allocator, &outputs.files));
  CHECK_REJECTED("not zero-init", find_files_or_make_unusable(&outputs.text));
  check_and_free_files(REQUIRED_FILE_COUNT + 1, UNUSABLE_KEY_URI);
}
