//! `cargo xtask tune`: the weights of a game engine, from games that it plays against itself.

mod fit;
mod games;
mod samples;
mod self_play;
mod weights;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use deepen_search::game::Tunable;
use self_play::SelfPlay;

/// Tune the evaluation and the order of moves of a game engine
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    step: Step,
}

#[derive(Debug, clap::Subcommand)]
enum Step {
    /// Play games with the present weights, and print one a line
    Play {
        game: GameName,
        /// How many games to play
        #[arg(long, value_name = "N", default_value_t = 1000)]
        games: u64,
        /// The nodes to search for each move
        #[arg(long, value_name = "N", default_value_t = 2000)]
        nodes: u64,
        /// The seed of the first game; each later one has the next
        #[arg(long, value_name = "N", default_value_t = 0)]
        seed: u64,
    },
    /// Fit new weights to such games, and write them to the engine's weights.rs
    Fit {
        game: GameName,
        /// Files that `play` printed
        #[arg(required = true)]
        files: Vec<PathBuf>,
        /// Write the weights here instead
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum GameName {
    Gomoku,
    Xiangqi,
}

pub(crate) fn run(Args { step }: &Args) -> Result<()> {
    let (Step::Play { game, .. } | Step::Fit { game, .. }) = step;
    match game {
        GameName::Gomoku => take::<deepen_gomoku::Board>(step, "gomoku"),
        GameName::Xiangqi => take::<deepen_xiangqi::Position>(step, "xiangqi"),
    }
}

fn take<G: SelfPlay + Tunable>(step: &Step, folder: &str) -> Result<()> {
    match *step {
        Step::Play {
            games, nodes, seed, ..
        } => {
            for seed in (0..games).map(|game| seed.wrapping_add(game)) {
                writeln!(io::stdout(), "{}", self_play::play::<G>(seed, nodes))?;
            }
        }
        Step::Fit {
            ref files, ref out, ..
        } => {
            let read = |path: &PathBuf| {
                fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
            };
            let texts: Vec<_> = files.iter().map(read).collect::<Result<_>>()?;
            let (source, report) = weights::fit::<G>(texts.iter().flat_map(|text| text.lines()))?;
            let apps = Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates/apps");
            let out = (out.clone()).unwrap_or_else(|| apps.join(folder).join("src/weights.rs"));
            fs::write(&out, source).with_context(|| format!("cannot write {}", out.display()))?;
            write!(io::stdout(), "{report}")?;
        }
    }
    Ok(())
}
