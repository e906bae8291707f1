//! Numbers as people like to read them.

use std::time::Duration;

/// `1 move`, `1,024 moves`.
pub(crate) fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    let plural = if count == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", indicatif::HumanCount(count))
}

/// `12 µs`, `3.4 s`, `1.5 h`.
pub(crate) fn time(time: Duration) -> String {
    const UNITS: [(f64, &str); 6] = [
        (365.25 * 86_400.0, "years"),
        (86_400.0, "days"),
        (3600.0, "h"),
        (60.0, "min"),
        (1.0, "s"),
        (1e-3, "ms"),
    ];
    let seconds = time.as_secs_f64();
    let (unit, name) = UNITS
        .into_iter()
        .find(|&(unit, _)| seconds >= unit)
        .unwrap_or((1e-6, "µs"));
    let tenths = (seconds / unit * 10.0).round() as u64;
    match tenths {
        0..100 => format!("{}.{} {name}", tenths / 10, tenths % 10),
        _ => format!("{} {name}", (tenths + 5) / 10),
    }
}
