// Each function makes one or more random calls and writes their transcript lines. It skips a call
// whose arguments would expose an intended difference from stock.

#ifndef COMPARE__SUITES_HPP_
#define COMPARE__SUITES_HPP_

#include "compare/inputs.hpp"

namespace compare
{

void run_graph_session(Random & random);
void call_check_compatible(Random & random);
void call_best_available(Random & random);
void call_user_data_function(Random & random);
void call_gid_functions(Random & random);
void call_clamp_time(Random & random);
void run_enclave_session(Random & random);

}  // namespace compare

#endif  // COMPARE__SUITES_HPP_
