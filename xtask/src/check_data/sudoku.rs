//! The known answers in `sudoku/`.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use deepen_sudoku::{Cause, Grid, ReadError, Solver};

use super::{Checker, read};

pub(super) fn check(checker: &mut Checker) {
    for name in ["17_clue_1000", "top1465", "tdoku_solution_counts"] {
        let path = checker.dir().join(name).with_extension("txt");
        checker.check(name, || check_file(&path));
    }
}

fn check_file(path: &Path) -> Result<String> {
    let text = read(path)?;
    for (line, number) in text.lines().zip(1..) {
        check_line(line).with_context(|| format!("line {number}"))?;
    }
    Ok(format!(
        "the solutions and counts of {} puzzles",
        text.lines().count()
    ))
}

/// Checks `puzzle:solution` or `puzzle:count[:solution]`.
fn check_line(line: &str) -> Result<()> {
    let (count, solution) = match line.split(':').collect::<Vec<_>>()[..] {
        [_, solution] if solution.len() == 81 => (1, Some(solution)),
        [_, count] => (count.parse()?, None),
        [_, count, solution] => (count.parse()?, Some(solution)),
        _ => bail!("expected a puzzle and its answer"),
    };
    let puzzle: Grid = match line.parse() {
        Err(ReadError {
            cause: Cause::Grid(_),
            ..
        }) if count == 0 => return Ok(()),
        puzzle => puzzle?,
    };
    let (answer, counted) = (
        Solver::new().solve(&puzzle),
        Solver::new().count(&puzzle).solutions,
    );
    ensure!(counted == count, "counted {counted} solutions, not {count}");
    ensure!(
        answer.unique == (count > 0).then_some(count == 1),
        "wrong about uniqueness"
    );
    if let Some(solution) = solution {
        ensure!(
            answer.solution == Some(solution.parse()?),
            "found {:?}",
            answer.solution
        );
    }
    Ok(())
}
