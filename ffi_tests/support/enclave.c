#include "enclave.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "check.h"

static char enclave_directory[] = P_tmpdir "/rdc-enclave-XXXXXX";

static void clear_directory(void)
{
  DIR * stream = opendir(enclave_directory);
  for (const struct dirent * entry; stream && (entry = readdir(stream)); ) {
    if (entry->d_name[0] != '.') {
      unlinkat(dirfd(stream), entry->d_name, 0);
    }
  }
  if (stream) {
    closedir(stream);
  }
}

static void remove_directory(void)
{
  clear_directory();
  rmdir(enclave_directory);
}

void enter_temporary_enclave(void)
{
  static const char * const required_files[] = {
    "identity_ca.cert.pem", "cert.pem", "key.pem", "permissions_ca.cert.pem", "governance.p7s",
    "permissions.p7s"};
  static bool is_created;
  if (!is_created) {
    is_created = true;
    CHECK(mkdtemp(enclave_directory) && atexit(remove_directory) == 0);
    CHECK(chdir(enclave_directory) == 0);
  }
  clear_directory();
  for (size_t i = 0; i < ARRAY_LENGTH(required_files); ++i) {
    write_file(required_files[i], "x", 1);
  }
}

void write_file(const char * path, const void * content, size_t size)
{
  FILE * file = fopen(path, "wb");
  CHECK(file && fwrite(content, 1, size, file) == size && fclose(file) == 0);
}
