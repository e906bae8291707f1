//! The checkpoints of `deepen-runs`, for boards. The format is described in docs/running/checkpoints.md.

use std::io;
use std::path::Path;

use deepen_board::{Board, Move};
use deepen_runs::{CheckpointError, Input, Query, Session};
use deepen_search::Driver;
use serde::Serialize;

use crate::types::{MetricMove, Options};

/// A file in which a [`Solver`](crate::Solver) keeps finished boards, proved bounds and finished
/// parts of a pass, and from which it resumes.
///
/// It is saved every second, or less often if it is large, and when the last clone is dropped.
///
/// ```
/// use deepen_solver::{Board, Checkpoint, Options, Solver};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("run.checkpoint");
/// let (board, options): (Board, _) = ("8 6 7/2 5 4/3 0 1".parse()?, Options::default());
/// let checkpoint = Checkpoint::open(path, [&board], &options, |error| eprintln!("{error}"))?;
/// let solver = Solver::default().with_checkpoint(checkpoint.clone());
/// assert_eq!(solver.solve(&board, &options)?.length(), Some(31));
/// checkpoint.save()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Checkpoint(deepen_runs::Checkpoint);

/// What a record is the answer to.
#[derive(Serialize)]
struct Question {
    board: String,
    goal: String,
    metric: &'static str,
}

impl Checkpoint {
    /// Reads the checkpoint at `path`, or starts one, for these boards and the goal and metric of
    /// `options`. If saving later fails, the search goes on and `on_failure` hears of it.
    ///
    /// # Errors
    /// If the file is damaged, was made for other input, or cannot be read or written.
    pub fn open<'a>(
        path: impl AsRef<Path>,
        boards: impl IntoIterator<Item = &'a Board>,
        options: &Options,
        on_failure: impl Fn(&io::Error) + Send + 'static,
    ) -> Result<Self, CheckpointError> {
        // Two ways to write one goal are the same input.
        let instance = |board: &Board| {
            let goal = options.goal.board(board.size()).map(|it| it.to_string());
            format!("{board}>{}", goal.unwrap_or_default())
        };
        let input = Input::new(
            boards.into_iter().map(instance),
            &options.goal,
            options.metric,
        );
        deepen_runs::Checkpoint::open(path, input, on_failure).map(Self)
    }

    /// Saves now.
    ///
    /// # Errors
    /// If the file cannot be replaced. The last version of it is then still there.
    pub fn save(&self) -> io::Result<()> {
        self.0.save()
    }

    /// The board's part of the checkpoint. A search that is traced, or needs none, has no part.
    pub(crate) fn session(&self, board: &Board, options: &Options) -> Option<Session> {
        let goal = options.goal.board(board.size()).ok()?;
        (options.trace.is_none() && board.can_reach(&goal)).then(|| {
            self.0.session(&Question {
                board: board.to_string(),
                goal: goal.to_string(),
                metric: options.metric.name(),
            })
        })
    }
}

/// Calls `ask` with what `options` ask of a record.
pub(crate) fn with_query<T>(options: &Options, ask: impl FnOnce(&Query<'_, Move>) -> T) -> T {
    let within = options.within.map(|share| format!("within {share}"));
    ask(&Query {
        want: options.want,
        method: match &within {
            Some(within) => within,
            None if options.fast => "fast",
            None => options.engine.name(),
        },
        max_cost: options.max_depth,
        cost: &|steps| options.metric.length(steps),
    })
}

/// Has `driver` go on from what `session` knows, and add to that.
pub(crate) fn resume<'a, M: MetricMove>(
    session: &'a Session,
    options: &Options,
    driver: Driver<'a, M, u32>,
) -> Driver<'a, M, u32> {
    let driver =
        (session.resume(driver)).on_improvement(|it| session.improved(&M::to_steps(&it.moves)));
    match with_query(options, |query| session.solution(query)) {
        Some(known) if known.optimal => driver.known(M::from_steps(known.moves), known.cost),
        _ => driver,
    }
}
