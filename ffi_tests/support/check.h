// Test registration and assertions. The first failed assertion terminates the program.
#ifndef SUPPORT__CHECK_H_
#define SUPPORT__CHECK_H_

#include <stdbool.h>
#include <stddef.h>

#define ARRAY_LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define SOURCE_LOCATION(expression) ((source_location_t){__FILE__, __LINE__, expression})

#define CHECK(condition) check_true(SOURCE_LOCATION(#condition), condition)
#define CHECK_EQ(actual, expected) check_equal(SOURCE_LOCATION(#actual), actual, expected)
#define CHECK_STREQ(actual, expected) check_string_equal(SOURCE_LOCATION(#actual), actual, expected)
#define CHECK_CONTAINS(text, substring) check_contains(SOURCE_LOCATION(#text), text, substring)
// Asserts that `call` returns `code` and sets no error message.
#define CHECK_RETURNS(code, call) check_returns(SOURCE_LOCATION(#call), call, code)
#define CHECK_OK(call) check_returns(SOURCE_LOCATION(#call), call, RMW_RET_OK)

// Iterates over `table`. A failed assertion reports the row number.
#define FOR_EACH_ROW(i, table) for (size_t i = 0; begin_row(i, ARRAY_LENGTH(table)); ++i)

#define TEST(name) \
  static void name(void); \
  __attribute__((constructor)) static void register_ ## name(void) {register_test(#name, name);} \
  static void name(void)

typedef struct source_location_s
{
  const char * file;
  int line;
  const char * expression;
} source_location_t;

void register_test(const char * name, void (* function)(void));
bool begin_row(size_t row_index, size_t row_count);
void check_true(source_location_t location, bool condition);
void check_equal(source_location_t location, long long actual, long long expected);
void check_string_equal(source_location_t location, const char * actual, const char * expected);
void check_contains(source_location_t location, const char * text, const char * substring);
void check_returns(source_location_t location, int actual, int expected);

// Called before and after each test.
void set_up(void);
void tear_down(void);

#endif  // SUPPORT__CHECK_H_
