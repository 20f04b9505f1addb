// Usage: <program> <empty directory>. A failed check throws, which aborts the program.
void check_graph();
void check_free_functions(const char * empty_directory);

int main(int, char ** argv)
{
  check_graph();
  check_free_functions(argv[1]);
}
