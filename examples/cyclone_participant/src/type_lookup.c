// From Kilted on, Fast DDS peers send each other XTypes descriptions of their types. Cyclone 0.10
// parses every such reply that it receives, and crashes on some. No setting disables that.
//
// This program matches by name and never requests a type, so it overrides the handler. This works
// only if libddsc is not linked with -Bsymbolic-functions.
struct ddsi_domaingv;
struct ddsi_serdata;

void ddsi_tl_handle_reply(struct ddsi_domaingv * domain, struct ddsi_serdata * reply)
{
  (void)domain;
  (void)reply;
}
