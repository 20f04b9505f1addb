//! Decides when discovery is complete, which DDS does not report.
//!
//! Nothing refers to an undiscovered participant, so only elapsed time can exclude one. All other
//! undelivered data is detected as [`MissingData`].
//!
//! A Fast DDS peer responds to a new participant once, and then announces itself every 3 s. At 10%
//! packet loss it is undiscovered after `k` such periods with probability 0.1^(k+1). A Cyclone peer
//! responds four times, 1 s apart, so one period is enough for it.

use crate::Gid;
use crate::completeness::{MissingData, ParticipantStatus};
use rmw_dds_common_rs::inspect::{GuidInfo, Vendor};
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

struct ParticipantHistory {
    status: ParticipantStatus,
    /// Only exceeding this count is progress, so a node that repeatedly creates and destroys a
    /// subscription does not extend the wait.
    max_entity_count: usize,
    /// The time of its last progress, or of the first missing data if that is later.
    start_time: Instant,
}

pub enum TimeoutCause<'a> {
    MissingData(&'a Gid, &'a ParticipantStatus),
    /// New entities were still being discovered, or the timeout was too short for any result.
    Unfinished,
}

/// The state of discovery, as a function of the observed graphs and their times.
pub struct DiscoveryTracker {
    settle_time: Duration,
    /// The vendor of the local participant.
    vendor: Vendor,
    start_time: Instant,
    progress_time: Instant,
    participants: BTreeMap<Gid, ParticipantHistory>,
}

impl DiscoveryTracker {
    pub fn new(settle_time: Duration, vendor: Vendor, now: Instant) -> Self {
        let participants = BTreeMap::new();
        Self { settle_time, vendor, start_time: now, progress_time: now, participants }
    }

    /// Returns the length of `period_count` announcement periods, plus a margin. With the default settle
    /// time, these are 3 s and 0.2 s.
    fn get_wait_duration(&self, period_count: u32) -> Duration {
        self.settle_time * (15 * period_count + 1) / 6
    }

    /// Returns the number of periods that keeps the probability of missing any participant under 1%
    /// at 10% packet loss.
    ///
    /// With `n` peers, loss probably delays some of them. The probability that one is undiscovered
    /// after two periods while none was delayed is about n * 0.001 * 0.92^n, at most 0.5%. After a
    /// delay, the count grows with `n` so that n * 0.1^(count+1) is at most 0.25%.
    fn get_period_count(&self) -> u32 {
        let mut peer_vendors = self.participants.keys().map(|gid| GuidInfo(gid).get_vendor());
        let is_all_cyclone = self.vendor == Vendor::Cyclone
            && peer_vendors.all(|vendor| vendor.is_none_or(|vendor| vendor == Vendor::Cyclone));
        if self.progress_time > self.start_time + self.settle_time * 2 / 3 {
            2 + (4 * (self.participants.len() + 1)).ilog10()
        } else if is_all_cyclone {
            1
        } else {
            2
        }
    }

    pub fn update_statuses(&mut self, statuses: BTreeMap<Gid, ParticipantStatus>, now: Instant) {
        let previous_histories = std::mem::take(&mut self.participants);
        for (gid, status) in statuses {
            let (max_entity_count, start_time) = match previous_histories.get(&gid) {
                Some(previous_history)
                    if status.entity_count <= previous_history.max_entity_count =>
                {
                    (
                        previous_history.max_entity_count,
                        previous_history
                            .status
                            .missing_data
                            .map_or(now, |_| previous_history.start_time),
                    )
                }
                _ => {
                    self.progress_time = now;
                    (status.entity_count, now)
                }
            };
            let history = ParticipantHistory { status, max_entity_count, start_time };
            self.participants.insert(gid, history);
        }
    }

    /// Whether the missing data of a participant, if any, has lasted long enough to be permanent.
    fn is_settled(&self, history: &ParticipantHistory, now: Instant) -> bool {
        history.status.missing_data.is_none_or(|missing_data| {
            missing_data.can_be_permanent()
                && now >= history.start_time + self.get_wait_duration(2)
                && now >= self.progress_time + self.get_wait_duration(1)
        })
    }

    /// Whether `period_count` periods have passed, and the settle time since the last progress.
    fn is_idle(&self, period_count: u32, now: Instant) -> bool {
        now >= self.start_time + self.get_wait_duration(period_count)
            && now >= self.progress_time + self.settle_time
    }

    pub fn is_complete(&self, now: Instant) -> bool {
        self.is_idle(self.get_period_count(), now)
            && self.participants.values().all(|history| self.is_settled(history, now))
    }

    /// Returns why the graph is incomplete when the timeout expires, unless findings explain it.
    /// A timeout may shorten the wait for undiscovered participants, but not below one period.
    pub fn find_timeout_cause(&self, now: Instant) -> Option<TimeoutCause<'_>> {
        let unsettled_entry = self.participants.iter().find(|(_, history)| {
            !self.is_settled(history, now)
                && !history.status.missing_data.is_some_and(MissingData::has_finding)
        });
        match unsettled_entry {
            Some((gid, history)) => Some(TimeoutCause::MissingData(gid, &history.status)),
            None => (!self.is_idle(1, now)).then_some(TimeoutCause::Unfinished),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::MissingData::*;
    use super::*;

    /// Maps a time, in ticks of 100 ms, to each participant's entity count and missing data.
    type Timeline = fn(u32) -> Vec<(usize, Option<MissingData>)>;

    /// With the default settle time, returns the tick at which discovery is complete, or else
    /// whether the graph is incomplete at the tick `timeout_ticks`.
    fn simulate_discovery(
        vendor: Vendor,
        timeout_ticks: u32,
        timeline: Timeline,
    ) -> Result<u32, bool> {
        let (start_time, tick_duration) = (Instant::now(), Duration::from_millis(100));
        let mut tracker = DiscoveryTracker::new(12 * tick_duration, vendor, start_time);
        for tick_index in 0..=timeout_ticks {
            // These are secure GIDs, which have no vendor.
            let statuses = (0x80..).zip(timeline(tick_index)).map(
                |(gid_byte, (entity_count, missing_data))| {
                    (
                        [gid_byte; 16],
                        ParticipantStatus { entity_count, missing_data, undiscovered_count: 0 },
                    )
                },
            );
            tracker.update_statuses(statuses.collect(), start_time + tick_index * tick_duration);
            if tracker.is_complete(start_time + tick_index * tick_duration) {
                return Ok(tick_index);
            }
        }
        Err(tracker.find_timeout_cause(start_time + timeout_ticks * tick_duration).is_some())
    }

    fn run_timeline(timeline: Timeline) -> Result<u32, bool> {
        simulate_discovery(Vendor::FastDds, 240, timeline)
    }

    #[test]
    fn the_minimum_wait_depends_on_the_local_vendor() {
        assert_eq!(run_timeline(|_| vec![]), Ok(62));
        assert_eq!(run_timeline(|_| vec![(9, None); 50]), Ok(62));
        assert_eq!(simulate_discovery(Vendor::Cyclone, 240, |_| vec![(9, None)]), Ok(32));
    }

    #[test]
    fn a_delayed_peer_extends_the_wait_according_to_the_number_of_peers() {
        assert_eq!(
            run_timeline(|tick_index| vec![(9, None); 1 + usize::from(tick_index >= 25)]),
            Ok(92)
        );
        assert_eq!(
            run_timeline(|tick_index| vec![(9, None); 30 + usize::from(tick_index >= 25)]),
            Ok(122)
        );
    }

    #[test]
    fn discovery_completes_one_settle_time_after_the_last_progress() {
        assert_eq!(run_timeline(|tick_index| vec![(tick_index.min(150) as usize, None)]), Ok(162));
    }

    #[test]
    fn idle_time_does_not_end_the_wait_for_an_announcement() {
        assert_eq!(
            run_timeline(|tick_index| vec![(9, (tick_index < 170).then_some(Announcement))]),
            Ok(170)
        );
    }

    #[test]
    fn missing_data_is_accepted_after_two_periods() {
        let simulate_cyclone = |timeline| simulate_discovery(Vendor::Cyclone, 240, timeline);
        assert_eq!(simulate_cyclone(|_| vec![(9, None), (0, Some(Nodes))]), Ok(62));
        assert_eq!(simulate_cyclone(|_| vec![(9, Some(Claim))]), Ok(62));
        assert_eq!(simulate_cyclone(|_| vec![(9, Some(CycloneReader))]), Ok(62));
        assert_eq!(
            run_timeline(|tick_index| vec![(9, (tick_index >= 50).then_some(Endpoint))]),
            Ok(112)
        );
    }

    #[test]
    fn a_recreated_subscription_is_progress_only_once() {
        assert_eq!(
            run_timeline(|tick_index| vec![(9 + tick_index as usize / 5 % 2, None)]),
            Ok(62)
        );
    }

    #[test]
    fn a_timeout_reports_an_incomplete_graph_unless_a_finding_applies() {
        assert_eq!(run_timeline(|_| vec![(9, Some(Announcement))]), Err(false));
        assert_eq!(run_timeline(|tick_index| vec![(tick_index as usize, None)]), Err(true));
        let simulate_timeout =
            |timeout_ticks, timeline| simulate_discovery(Vendor::FastDds, timeout_ticks, timeline);
        assert_eq!(simulate_timeout(40, |_| vec![(9, Some(Endpoint))]), Err(true));
        assert_eq!(simulate_timeout(40, |_| vec![(9, None)]), Err(false));
        assert_eq!(simulate_timeout(20, |_| vec![(9, None)]), Err(true));
    }
}
