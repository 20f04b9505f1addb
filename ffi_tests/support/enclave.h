// A security enclave on disk.
#ifndef SUPPORT__ENCLAVE_H_
#define SUPPORT__ENCLAVE_H_

#include <stddef.h>

// Changes to a temporary directory that contains only the six required files, so that "." is an
// enclave. The directory is removed at exit.
void enter_temporary_enclave(void);
void write_file(const char * path, const void * content, size_t size);

#endif  // SUPPORT__ENCLAVE_H_
