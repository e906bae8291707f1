//! The known answers in `xiangqi/`.

use std::ops::ControlFlow;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use deepen_search::Limits;
use deepen_search::game::{AlphaBeta, Game, Score};
use deepen_xiangqi::{Move, Position};

use super::{Checker, read};

/// The largest perft count that a short check works out.
const SAMPLE_COUNT: u64 = 25_000_000;
/// About a second's worth. A limit on time would make the check depend on the machine's load.
const MATE_NODES: u64 = 3_000_000;

pub(super) fn check(checker: &mut Checker) {
    let (dir, all) = (checker.dir(), checker.all());
    checker.check("perft", || perft(&read(&dir.join("perft.epd"))?, all));
    checker.check("mates", || mates(&read(&dir.join("mates_wukong.tsv"))?));
}

/// Lines of `FEN ;D1 44 ;D2 1920`.
fn perft(text: &str, all: bool) -> Result<String> {
    let (mut matched, mut listed) = (0, 0);
    for (fen, counts) in text.lines().filter_map(|line| line.split_once(';')) {
        let mut position: Position = fen.parse()?;
        for field in counts.split(';') {
            let parts = field.trim().trim_start_matches('D').split_once(' ');
            let (depth, expected) =
                parts.with_context(|| format!("`{field}` is not a depth and a count"))?;
            let expected: u64 = expected.parse()?;
            listed += 1;
            if all || expected <= SAMPLE_COUNT {
                let count = position.perft(depth.parse()?);
                ensure!(
                    count == expected,
                    "{fen}: {count} at depth {depth}, not {expected}"
                );
                matched += 1;
            }
        }
    }
    ensure!(matched > 0, "no counts");
    Ok(format!("{matched} of {listed} counts checked"))
}

/// Rows of id, FEN, an upper bound on the moves to mate, and one winning move.
fn mates(text: &str) -> Result<String> {
    let (mut found, mut slowest) = (0, Duration::ZERO);
    for row in text.lines().skip(1) {
        let [id, fen, moves, _] = row.split('\t').collect::<Vec<_>>()[..] else {
            bail!("`{row}` needs four columns")
        };
        slowest = slowest.max(mate(fen.parse()?, moves.parse()?).context(id.to_owned())?);
        found += 1;
    }
    ensure!(found > 0, "no mates");
    Ok(format!(
        "{found} mates found and confirmed, the slowest in {slowest:.0?}"
    ))
}

fn mate(mut position: Position, moves: u32) -> Result<Duration> {
    let goal = Score::win_in(2 * moves);
    let analysis = AlphaBeta::new(&mut position)
        .limits(Limits::new().max_nodes(MATE_NODES))
        .on_progress(|analysis| {
            if analysis.score >= goal {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })
        .run();
    ensure!(
        analysis.score >= goal,
        "found {}, not a mate in {moves} moves",
        analysis.score
    );
    let first = analysis.best_move().context("no move")?;
    position.play(first)?;
    ensure!(
        is_lost(&mut position, moves - 1),
        "{first} does not mate in {moves}"
    );
    Ok(analysis.stats.elapsed)
}

/// Whether the side to move is mated within `moves` of the other's, by trying everything.
fn is_lost(position: &mut Position, moves: u32) -> bool {
    let defences = position.legal_moves();
    defences
        .into_iter()
        .all(|defence| moves > 0 && after(position, defence, |position| is_won(position, moves)))
}

fn is_won(position: &mut Position, moves: u32) -> bool {
    let mut attacks = position.legal_moves();
    attacks.sort_by_cached_key(|&attack| after(position, attack, |position| position.perft(1)));
    attacks
        .into_iter()
        .any(|attack| after(position, attack, |position| is_lost(position, moves - 1)))
}

fn after<T>(position: &mut Position, mv: Move, look: impl FnOnce(&mut Position) -> T) -> T {
    position.make(mv);
    let seen = look(position);
    position.unmake(mv);
    seen
}
