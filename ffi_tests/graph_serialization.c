// Serializing a cache. tests/core/against_model.rs checks that the copy behaves like the original.
#include "support/graph.h"

TEST(a_deserialized_cache_has_the_same_nodes_and_truncated_data_is_rejected)
{
  rdc_graph_cache_t cache_copy = {0};
  add_talker_and_listener();
  CHECK_OK(rdc_graph_cache_serialize(cache, allocator, &outputs.text));
  CHECK_REJECTED("data is null", rdc_graph_cache_init_from_serialized(&cache_copy, NULL, 1));
  for (size_t size = 0; size <= outputs.text.size + 1; ++size) {
    if (size != outputs.text.size) {
      CHECK_FAILS(
        RMW_RET_INVALID_ARGUMENT, "data is not a graph",
        rdc_graph_cache_init_from_serialized(&cache_copy, outputs.text.data, size));
    }
  }
  CHECK_OK(rdc_graph_cache_init_from_serialized(&cache_copy, outputs.text.data, outputs.text.size));
  CHECK_EQ(count_nodes(&cache_copy), 2);
  CHECK_OK(rdc_graph_cache_fini(&cache_copy));
}
