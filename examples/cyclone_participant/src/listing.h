// The queries that implement rmw_get_node_names_with_enclaves and similar functions.
#ifndef LISTING_H_
#define LISTING_H_

#include "rmw_dds_common_rs.h"

// Prints a line for each node, topic and service, and then an empty line.
void print_graph(const rdc_graph_cache_t * cache);

#endif  // LISTING_H_
