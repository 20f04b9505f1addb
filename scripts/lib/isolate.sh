# shellcheck shell=bash
# Isolates test traffic from real robots, because DDS multicasts on every interface.

# Prints a domain on which nothing on this machine listens. Domain d uses the 250 UDP ports from
# 7400 + 250 d, and those above 101 overlap Linux's ephemeral ports.
_find_unused_domain() {
  local domain address used_domains=" "
  while read -r _ _ _ address _; do
    used_domains+="$(((${address##*:} - 7400) / 250)) "
  done < <(ss --udp --all --numeric --no-header)
  for domain in $(shuf --input-range 50-101); do
    if [[ $used_domains != *" $domain "* ]]; then
      echo "$domain"
      return
    fi
  done
  exit_with_error "every ROS domain from 50 to 101 is in use"
}

# run_isolated <program> [<argument>...]: runs it in a network namespace that has only loopback.
run_isolated() (
  [[ -z ${RDC_ISOLATED:-} ]] || exec "$@"
  ensure_command ip iproute2

  export RDC_ISOLATED=1
  # Each of these can name a peer on another machine, or override the localhost setting.
  unset ROS_STATIC_PEERS ROS_DISCOVERY_SERVER ROS_LOCALHOST_ONLY CYCLONEDDS_URI \
    FASTRTPS_DEFAULT_PROFILES_FILE FASTDDS_DEFAULT_PROFILES_FILE
  export ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST
  [[ ${ROS_DISTRO:-} != humble ]] || export ROS_LOCALHOST_ONLY=1

  # Fast DDS also communicates through /dev/shm, which a network namespace does not cover.
  local unshare_flags
  local setup_script='ip link set lo up && mount -t tmpfs tmpfs /dev/shm && exec "$@"'
  for unshare_flags in -nm -rnm; do
    if unshare "$unshare_flags" sh -c "$setup_script" sh true 2>/dev/null; then
      exec unshare "$unshare_flags" sh -c "$setup_script" sh "$@"
    fi
  done

  ROS_DOMAIN_ID=$(_find_unused_domain) || exit
  export ROS_DOMAIN_ID
  log_info "Network namespaces are unavailable; using localhost and unused domain $ROS_DOMAIN_ID"
  exec "$@"
)
