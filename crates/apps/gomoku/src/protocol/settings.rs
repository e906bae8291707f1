//! What the manager has said with `INFO`, and the limits of a move that follow from it.

use std::num::ParseIntError;
use std::time::Duration;

use deepen_search::Limits;

use super::refusal::Refusal;
use crate::Rule;

/// The time for a move when the manager sets no limit.
const DEFAULT_TURN: Duration = Duration::from_secs(1);
/// A move may take one part in this many of the time left for the match.
const MATCH_SHARE: u32 = 16;
/// Kept back from each move, beside a tenth of its time, for pipes and a busy machine.
const MARGIN: Duration = Duration::from_millis(10);
/// What the process needs beside its table and further threads.
const BASE_MEMORY: usize = 16 << 20;

#[derive(Debug, Default)]
pub(super) struct Settings {
    turn: Option<Duration>,
    whole_match: Option<Duration>,
    time_left: Option<Duration>,
    max_memory: Option<usize>,
    /// The cap on the search's memory that the manager cannot lift.
    memory_cap: Option<usize>,
    max_nodes: Option<u64>,
    pub(super) max_depth: Option<u32>,
    pub(super) threads: usize,
    rule: i64,
    /// The keys whose last value was bad, and has not been reported.
    bad_keys: Vec<String>,
}

impl Settings {
    pub(super) fn new(memory_cap: Option<usize>, threads: usize) -> Self {
        Self {
            memory_cap,
            threads,
            ..Self::default()
        }
    }

    /// Takes in a value. Unknown keys are ignored, as the protocol asks.
    pub(super) fn update(&mut self, key: &str, value: &str) {
        let key = key.to_ascii_lowercase();
        self.bad_keys.retain(|bad| *bad != key);
        if self.set(&key, value).is_err() {
            self.bad_keys.push(key);
        }
    }

    /// Fails once after any bad values that later ones have not replaced.
    pub(super) fn report_bad_value(&mut self) -> Result<(), Refusal> {
        let first = self.bad_keys.drain(..).next();
        first.map_or(Ok(()), |key| Err(Refusal::Info(key)))
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), ParseIntError> {
        let number = || value.parse::<i64>();
        // The time left goes negative when it runs out. For the other limits, 0 means none.
        let time = || number().map(|millis| Duration::from_millis(millis.max(0) as u64));
        let limit = || number().map(|limit| u64::try_from(limit).ok().filter(|&limit| limit > 0));
        match key {
            "timeout_turn" => self.turn = Some(time()?),
            "timeout_match" => {
                self.whole_match = limit()?.map(Duration::from_millis);
                self.begin_match();
            }
            "time_left" => {
                self.time_left = Some(time()?).filter(|time| time.as_millis() < i32::MAX as u128)
            }
            "max_memory" => self.max_memory = limit()?.and_then(|bytes| bytes.try_into().ok()),
            "max_node" => self.max_nodes = limit()?,
            "max_depth" => self.max_depth = limit()?.and_then(|plies| plies.try_into().ok()),
            "thread_num" => self.threads = value.parse()?,
            "rule" => self.rule = number()?,
            _ => {}
        }
        Ok(())
    }

    pub(super) fn begin_match(&mut self) {
        self.time_left = self.whole_match;
    }

    /// Runs the clock down, for managers that do not report it.
    pub(super) fn spend(&mut self, time: Duration) {
        self.time_left = self.time_left.map(|left| left.saturating_sub(time));
    }

    pub(super) fn rule(&self) -> Result<Rule, Refusal> {
        match self.rule {
            0 => Ok(Rule::Freestyle),
            1 => Ok(Rule::ExactlyFive),
            other => Err(Refusal::Rule(other)),
        }
    }

    pub(super) fn limits(&self) -> Limits {
        let share = self.time_left.map(|left| left / MATCH_SHARE);
        let time = self
            .turn
            .into_iter()
            .chain(share)
            .min()
            .unwrap_or(DEFAULT_TURN);
        // While a table doubles, the old and the new may exist side by side.
        let allowed = self
            .max_memory
            .map(|bytes| bytes.saturating_sub(BASE_MEMORY) / 3 * 2);
        Limits::new()
            .timeout((time - time / 10).saturating_sub(MARGIN))
            .max_nodes(self.max_nodes)
            .max_memory(allowed.into_iter().chain(self.memory_cap).min())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limits(infos: &[&str]) -> Limits {
        let mut settings = Settings::default();
        for (key, value) in infos.iter().filter_map(|info| info.split_once(' ')) {
            settings.update(key, value);
        }
        settings.limits()
    }

    #[test]
    fn the_tighter_clock_rules() {
        let millis = |infos| limits(infos).timeout.unwrap().as_millis();
        assert_eq!(
            millis(&[
                "timeout_turn 1000",
                "timeout_match 0",
                "time_left 2147483647"
            ]),
            890
        );
        assert_eq!(millis(&["timeout_turn 1000", "time_left 1600"]), 80);
        assert_eq!(millis(&["timeout_turn 1000", "time_left -5"]), 0);
        assert_eq!(millis(&["TIMEOUT_TURN 0"]), 0);
    }

    #[test]
    fn the_table_leaves_room_for_the_process() {
        assert_eq!(limits(&["max_memory 0"]).max_memory, None);
        assert_eq!(limits(&["max_memory 1000"]).max_memory, Some(0));
        assert!(limits(&["max_memory 70000000"]).max_memory.unwrap() < 40_000_000);
        let mut capped = Settings::new(Some(1000), 1);
        capped.update("max_memory", "70000000");
        assert_eq!(capped.limits().max_memory, Some(1000));
    }
}
