// Exits with a message when a call fails.
#ifndef CHECK_H_
#define CHECK_H_

#include "dds/dds.h"
#include "rmw_dds_common_rs.h"

// Prints the formatted message on stderr and exits with status 1.
_Noreturn void exit_with_error(const char * format, ...) __attribute__((format(printf, 1, 2)));

// Exits with rcutils' error message unless `result` is RMW_RET_OK.
void check_rmw(rmw_ret_t result);

// Returns `result`, or exits with "cannot <operation>" if it is an error.
dds_return_t check_dds(dds_return_t result, const char * operation);

// Returns a zeroed array of `element_count` elements, or exits if allocation fails.
void * allocate_zeroed(size_t element_count, size_t element_size);

#endif  // CHECK_H_
