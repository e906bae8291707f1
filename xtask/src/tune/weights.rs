//! From games to the source of a `weights.rs`.

use std::fmt::Write;

use anyhow::{Context, Result, ensure};
use deepen_search::game::Tunable;

use super::fit::Choices;
use super::samples::Samples;
use super::self_play::SelfPlay;

/// One game in this many is kept out of the fit, to measure it by.
const HELD_OUT: usize = 16;
/// The priority that a move gains by being e times as likely to be best, as `Moves` advises.
const PRIORITY_SCALE: f32 = 100.0;
const WEIGHTS_A_LINE: usize = 20;

/// Fits the weights to lines of self-play. Returns their source, and a report on the fit.
pub(crate) fn fit<G: SelfPlay + Tunable>(
    games: impl Iterator<Item = impl AsRef<str>>,
) -> Result<(String, String)> {
    let [mut fitted, mut held_out] = [(); 2].map(|()| Samples::default());
    for (number, line) in (1..).zip(games) {
        let samples = if number % HELD_OUT == 0 {
            &mut held_out
        } else {
            &mut fitted
        };
        (samples.add_game::<G>(line.as_ref())).with_context(|| format!("game {number}"))?;
    }
    ensure!(held_out.results.len() > 0, "there are too few games");
    let count = G::WEIGHTS.len();
    let (mut weights, mut report) = (vec![0; count], String::new());
    // No weight has a part in both fits, and one without a part stays zero.
    let mut add = |name, fitted: &Choices, held_out: &Choices, penalty, steps, scale: f32| {
        let found = fitted.fit(count, penalty, steps);
        for (weight, found) in weights.iter_mut().zip(&found) {
            *weight += (found * scale).round() as i16;
        }
        let losses = (fitted.loss(&found), held_out.loss(&found));
        writeln!(
            report,
            "{name}: {} positions, loss {:.4}; held out {:.4}",
            fitted.len(),
            losses.0,
            losses.1
        )
    };
    add(
        "Evaluation",
        &fitted.results,
        &held_out.results,
        20.0,
        12_000,
        G::SCALE as f32,
    )?;
    add(
        "Order of moves",
        &fitted.moves,
        &held_out.moves,
        5.0,
        2000,
        PRIORITY_SCALE,
    )?;
    Ok((source::<G>(&weights)?, report))
}

fn source<G: Tunable>(weights: &[i16]) -> Result<String> {
    let mut text =
        "//! The weights of the [terms](crate::terms), as `cargo xtask tune fit` wrote them.\n\n\
                    #[rustfmt::skip]\n\
                    pub(crate) static WEIGHTS: [i16; crate::terms::COUNT] = [\n"
            .to_owned();
    for table in G::TABLES {
        writeln!(text, "    // {}", table.name)?;
        let rows = weights[table.indices()].chunks(table.columns);
        for line in rows.flat_map(|row| row.chunks(WEIGHTS_A_LINE)) {
            let cells: String = line.iter().map(|weight| format!(" {weight},")).collect();
            writeln!(text, "   {cells}")?;
        }
    }
    Ok(text + "];\n")
}
