//! `--timeout` and `--max-nodes`.

use std::time::Duration;

use deepen_search::{Limits, Stop};

use crate::interrupt;

/// What the search of each instance may spend.
#[derive(Clone, Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct LimitArgs {
    /// Stop each search after this long, such as 500ms, 10s or 2h
    #[arg(long, value_name = "TIME", value_parser = parse_duration, help_heading = "Limits")]
    pub(crate) timeout: Option<Duration>,
    /// Stop each search after this many nodes, such as 5000 or 1e9
    #[arg(long, value_name = "N", value_parser = parse_count, help_heading = "Limits")]
    pub(crate) max_nodes: Option<u64>,
}

impl LimitArgs {
    /// These limits, and Ctrl-C as one more.
    pub(crate) fn limits(&self) -> Limits {
        interrupt::listen();
        self.without_listening()
    }

    /// The same, for a caller that decides whether to [`listen`](interrupt::listen) for Ctrl-C.
    pub(crate) fn without_listening(&self) -> Limits {
        Limits::new()
            .timeout(self.timeout)
            .max_nodes(self.max_nodes)
            .cancel(interrupt::handle())
    }
}

/// Whether Ctrl-C has been pressed, or nobody reads the output any more.
pub(crate) fn interrupted() -> bool {
    interrupt::is_raised()
}

/// Reads a time with its unit, or a bare number of seconds.
pub fn parse_duration(text: &str) -> Result<Duration, &'static str> {
    let time = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(&text.to_ascii_lowercase()).ok(),
    };
    time.ok_or("expected a time such as 500ms, 10s or 2h")
}

/// Reads a whole number, which may have underscores or an exponent.
pub fn parse_count(text: &str) -> Result<u64, &'static str> {
    let text = text.replace('_', "");
    let scientific = || {
        text.parse::<f64>()
            .ok()
            .filter(|n| *n >= 0.0 && n.fract() == 0.0)
            .map(|n| n as u64)
    };
    text.parse()
        .ok()
        .or_else(scientific)
        .ok_or("expected a whole number such as 5000 or 1e9")
}

/// Reads `10%` or `0.1`. A bare number from 1 on could be meant either way.
pub fn parse_share(text: &str) -> Result<f64, &'static str> {
    let share = match text.strip_suffix('%') {
        Some(percent) => percent.trim().parse().ok().map(|it: f64| it / 100.0),
        None => text.parse().ok().filter(|&share| share < 1.0),
    };
    let share = share.filter(|share| share.is_finite() && *share >= 0.0);
    share.ok_or("expected a share such as 10% or 0.1")
}

/// Why a search stopped, with the flag that would let it go on.
pub(crate) fn advice(stop: Stop) -> &'static str {
    match stop {
        Stop::Timeout => "the time ran out (--timeout gives more)",
        Stop::Nodes => "the node limit was reached (--max-nodes)",
        Stop::Memory => "the memory limit was reached (--memory gives more)",
        Stop::Cancelled => "interrupted",
        Stop::Ceiling => "no solution lies within the depth limit (--max-depth)",
    }
}

/// What JSON calls the limit that stopped a search.
pub fn limit_name(stop: Stop) -> &'static str {
    match stop {
        Stop::Timeout => "timeout",
        Stop::Nodes => "max-nodes",
        Stop::Memory => "memory",
        Stop::Cancelled => "interrupted",
        Stop::Ceiling => "max-depth",
    }
}
