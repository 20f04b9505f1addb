# shellcheck shell=sh
# Prints one line with the checksum of each header and message of the stock in the prefix $1.
# Generated headers and libraries are excluded, since they differ between builds of one stock.
export LC_ALL=C
cd "$1" >/dev/null || exit
# shellcheck disable=SC2005,SC2046 # Splitting joins the lines without the cost of another program.
echo $(sha256sum include/rmw_dds_common/rmw_dds_common/*.h* share/rmw_dds_common/msg/*.msg 2>&1)
