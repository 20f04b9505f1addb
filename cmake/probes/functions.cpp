// Compiles only if this package's headers declare each function that stock's library exports.
#include "rmw_dds_common/context.hpp"
#include "rmw_dds_common/qos.hpp"
#include "rmw_dds_common/security.hpp"
#include "rmw_dds_common/time_utils.hpp"

// Selects the overload that has exactly these parameters.
template<typename ... Parameters>
struct Overload
{
  template<typename Result>
  static void require_overload(Result (*)(Parameters...));
  template<typename Result, typename Class>
  static void require_overload(Result (Class::*)(Parameters...));
  template<typename Result, typename Class>
  static void require_overload_const(Result (Class::*)(Parameters...) const);
};

void check_declarations()
{
#include "stock_functions.inc"
}
