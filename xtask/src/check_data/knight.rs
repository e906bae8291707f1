//! The known answers in `knight/`.

use anyhow::{Context, Result, bail, ensure};
use deepen_knight::{Answer, Board, Count, Solver, Tour};

use super::{Checker, read};

pub(super) fn check(checker: &mut Checker) {
    let path = checker.dir().join("per_start_counts.tsv");
    checker.check("per_start_counts", || {
        let text = read(&path)?;
        let mut starts = 0;
        for row in text.lines().skip(1) {
            starts += check_board(row).with_context(|| format!("row `{row}`"))?;
        }
        Ok(format!(
            "the count, and a tour or a refusal, from each of {starts} squares"
        ))
    });
}

/// Checks a row of the table, and returns the number of its squares.
fn check_board(row: &str) -> Result<usize> {
    let [rows, columns, total, counts] = row.split_whitespace().collect::<Vec<_>>()[..] else {
        bail!("expected four columns");
    };
    let board = Board::new(columns.parse()?, rows.parse()?)?;
    let counts = counts
        .split(',')
        .map(str::parse)
        .collect::<Result<Vec<u64>, _>>()?;
    ensure!(
        counts.len() == board.area(),
        "expected a count for each square"
    );
    ensure!(
        count(&Solver::new(board))? == total.parse::<u64>()?,
        "the total differs"
    );
    for (start, expected) in board.squares().zip(counts) {
        let solver = Solver::new(board).start(start)?;
        let found = count(&solver)?;
        ensure!(
            found == expected,
            "counted {found} from {start}, not {expected}"
        );
        let replays = |tour: &Tour| {
            tour.squares().next() == Some(start) && Tour::new(board, tour.squares()).is_some()
        };
        match solver.solve() {
            Answer::Found(tour) if replays(&tour) => {}
            Answer::Impossible(_) if expected == 0 => {}
            answer => bail!("wrong answer from {start}: {answer:?}"),
        }
    }
    Ok(board.area())
}

fn count(solver: &Solver) -> Result<u64> {
    match solver.count() {
        Count::Exactly(count) => Ok(count),
        Count::Impossible(_) => Ok(0),
        Count::AtLeast(_, stop) => bail!("stopped: {stop}"),
    }
}
