#include "listing.h"

#include <stdio.h>
#include <string.h>

#include "check.h"

// Names come from the network, so they may contain terminal control characters.
static void print_name(const char * prefix, const char * name)
{
  rcutils_allocator_t allocator = rcutils_get_default_allocator();
  rdc_text_t text = {0};
  check_rmw(rdc_printable(rdc_str(name), &allocator, &text));
  printf("%s%s", prefix, text.data);
  check_rmw(rdc_text_fini(&text));
}

static void print_nodes(const rdc_graph_cache_t * cache)
{
  rcutils_allocator_t allocator = rcutils_get_default_allocator();
  rcutils_string_array_t names = {0}, namespaces = {0}, enclaves = {0};
  check_rmw(rdc_graph_cache_get_node_names(cache, &allocator, &names, &namespaces, &enclaves));
  for (size_t i = 0; i < names.size; ++i) {
    print_name("node ", namespaces.data[i]);
    print_name(strcmp(namespaces.data[i], "/") == 0 ? "" : "/", names.data[i]);
    print_name(" in ", enclaves.data[i]);
    putchar('\n');
  }
  check_rmw(rcutils_string_array_fini(&names));
  check_rmw(rcutils_string_array_fini(&namespaces));
  check_rmw(rcutils_string_array_fini(&enclaves));
}

static void print_names_and_types(
  const rdc_graph_cache_t * cache, const char * label, const rdc_filter_t * filter)
{
  rcutils_allocator_t allocator = rcutils_get_default_allocator();
  rmw_names_and_types_t result = rmw_get_zero_initialized_names_and_types();
  check_rmw(rdc_graph_cache_get_names_and_types(cache, filter, &allocator, &result));
  for (size_t i = 0; i < result.names.size; ++i) {
    print_name(label, result.names.data[i]);
    for (size_t j = 0; j < result.types[i].size; ++j) {
      print_name(" ", result.types[i].data[j]);
    }
    putchar('\n');
  }
  check_rmw(rmw_names_and_types_fini(&result));
}

void print_graph(const rdc_graph_cache_t * cache)
{
  print_nodes(cache);
  print_names_and_types(cache, "topic ", rdc_filter_topics());
  print_names_and_types(cache, "service ", rdc_filter_services());
  putchar('\n');
  fflush(stdout);
}
