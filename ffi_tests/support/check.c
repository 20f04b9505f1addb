#include "check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "rcutils/error_handling.h"

static struct
{
  const char * name;
  void (* function)(void);
} tests[64];
static size_t test_count;
static size_t row_number;

void register_test(const char * name, void (* function)(void))
{
  CHECK(test_count < ARRAY_LENGTH(tests));
  tests[test_count].name = name;
  tests[test_count++].function = function;
}

bool begin_row(size_t row_index, size_t row_count)
{
  row_number = row_index < row_count ? row_index + 1 : 0;
  return row_index < row_count;
}

// Reports to stdout, because some tests capture stderr.
void check_true(source_location_t location, bool condition)
{
  if (condition) {
    return;
  }
  printf("%s:%d: FAILED: %s\n", location.file, location.line, location.expression);
  if (row_number != 0) {
    printf("  in row %zu of the table\n", row_number);
  }
  if (rcutils_error_is_set()) {
    printf("  with the error: %s\n", rcutils_get_error_string().str);
  }
  exit(EXIT_FAILURE);
}

void check_equal(source_location_t location, long long actual, long long expected)
{
  if (actual != expected) {
    printf("  actual   %lld\n  expected %lld\n", actual, expected);
    check_true(location, false);
  }
}

void check_string_equal(source_location_t location, const char * actual, const char * expected)
{
  check_true(location, actual != NULL);
  if (strcmp(actual, expected) != 0) {
    printf("  actual   '%s'\n  expected '%s'\n", actual, expected);
    check_true(location, false);
  }
}

void check_contains(source_location_t location, const char * text, const char * substring)
{
  check_true(location, text != NULL);
  if (!strstr(text, substring)) {
    printf("  actual             '%s'\n  expected substring '%s'\n", text, substring);
    check_true(location, false);
  }
}

void check_returns(source_location_t location, int actual, int expected)
{
  check_equal(location, actual, expected);
  check_true(location, !rcutils_error_is_set());
}

// Runs every test, or those whose name starts with `argv[1]`.
int main(int argc, char ** argv)
{
  const char * name_prefix = argc > 1 ? argv[1] : "";
  size_t passed_count = 0;
  setvbuf(stdout, NULL, _IOLBF, 0);
  for (size_t i = 0; i < test_count; ++i) {
    if (strncmp(tests[i].name, name_prefix, strlen(name_prefix)) == 0) {
      puts(tests[i].name);
      // Timeout for a test that hangs.
      alarm(240);
      set_up();
      tests[i].function();
      tear_down();
      ++passed_count;
    }
  }
  CHECK(passed_count != 0);
  printf("%zu tests passed\n", passed_count);
  return EXIT_SUCCESS;
}
