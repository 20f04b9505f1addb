#include "check.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "rmw/error_handling.h"

void exit_with_error(const char * format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  fputs("cyclone_participant: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  // Cyclone's threads may still run, so exit handlers must not.
  _Exit(EXIT_FAILURE);
}

void check_rmw(rmw_ret_t result)
{
  if (result != RMW_RET_OK) {
    exit_with_error("%s", rmw_get_error_string().str);
  }
}

dds_return_t check_dds(dds_return_t result, const char * operation)
{
  if (result < 0) {
    exit_with_error("cannot %s: %s", operation, dds_strretcode(result));
  }
  return result;
}

void * allocate_zeroed(size_t element_count, size_t element_size)
{
  void * memory = calloc(element_count ? element_count : 1, element_size);
  if (!memory) {
    exit_with_error("out of memory");
  }
  return memory;
}
