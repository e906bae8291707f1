//! Obeying commands, one at a time.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::time::Duration;

use deepen_search::game::{AlphaBeta, Analysis, Deepening, Score, Table};
use deepen_search::{Cancel, Limits};

use super::command::{Clock, Command, Dialect, Go, MAX_HASH_MEBIBYTES};
use super::info::info;
use super::{Job, Output};
use crate::{Move, Position};

const DEFAULT_HASH_MEBIBYTES: usize = 64;

pub(super) struct Session<'a, W> {
    output: &'a Output<W>,
    dialect: Dialect,
    position: Position,
    banned: Vec<Move>,
    table: Table<Move>,
    hash_mebibytes: usize,
    max_memory: usize,
    deepening: Deepening,
    /// The milliseconds in a unit of UCCI's clock.
    time_unit: u64,
}

impl<'a, W: Write> Session<'a, W> {
    pub(super) fn new(output: &'a Output<W>, max_memory: Option<usize>) -> Self {
        Self {
            output,
            dialect: Dialect::Uci,
            position: Position::default(),
            banned: Vec::new(),
            table: Table::new(),
            hash_mebibytes: DEFAULT_HASH_MEBIBYTES,
            max_memory: max_memory.unwrap_or(usize::MAX),
            deepening: Deepening::default(),
            time_unit: 1,
        }
    }

    pub(super) fn obey_all(
        mut self,
        commands: impl IntoIterator<Item = Command>,
    ) -> io::Result<()> {
        commands
            .into_iter()
            .try_for_each(|command| self.obey(command))
    }

    fn obey(&mut self, command: Command) -> io::Result<()> {
        match command {
            Command::Hello(dialect) => self.greet(dialect)?,
            Command::IsReady => self.output.line("readyok")?,
            Command::NewGame => self.table = Table::new(),
            Command::Hash { mebibytes } => self.hash_mebibytes = mebibytes,
            Command::Deepening(deepening) => self.deepening = deepening,
            Command::UseMilliseconds(is_on) => self.time_unit = if is_on { 1 } else { 1000 },
            Command::Position(position) => (self.position, self.banned) = (*position, Vec::new()),
            Command::BanMoves(moves) => self.banned = moves,
            Command::Go(job) => match job.go.perft {
                Some(depth) => self.perft(depth, &job.cancel)?,
                None => self.think(&job)?,
            },
            Command::Show => self.output.line(format_args!("Fen: {}", self.position))?,
            Command::Quit if self.dialect == Dialect::Ucci => self.output.line("bye")?,
            Command::Quit | Command::Stop => {}
            Command::Malformed(fault) => self
                .output
                .line(format_args!("info string error: {fault}"))?,
        }
        Ok(())
    }

    fn greet(&mut self, dialect: Dialect) -> io::Result<()> {
        self.dialect = dialect;
        let hash =
            format!("type spin default {DEFAULT_HASH_MEBIBYTES} min 1 max {MAX_HASH_MEBIBYTES}");
        let deepening = "type combo default linear var linear var geometric";
        self.output
            .line(concat!("id name deepen ", env!("CARGO_PKG_VERSION")))?;
        self.output.line(match dialect {
            Dialect::Uci => format!("option name Hash {hash}\noption name Deepening {deepening}\nuciok"),
            Dialect::Ucci => {
                format!("option usemillisec type check default true\noption hashsize {hash}\noption deepening {deepening}\nucciok")
            }
        })
    }

    fn search(&mut self, job: &Job) -> Analysis<Move> {
        let (go, output, dialect) = (&job.go, self.output, self.dialect);
        let (enough, timeout) = self.allot(go);
        let limits = Limits::new()
            .timeout(timeout)
            .max_nodes(go.nodes)
            .max_memory(self.max_memory.min(self.hash_mebibytes << 20))
            .cancel(job.cancel.clone());
        let mut among = go
            .among
            .clone()
            .unwrap_or_else(|| self.position.legal_moves());
        among.retain(|mv| !self.banned.contains(mv));
        let mate_plies = go.mate.map(|moves| moves.saturating_mul(2));
        if mate_plies.is_some() {
            // What selective searches have stored could hide the mate.
            self.table = Table::new();
        }
        AlphaBeta::new(&mut self.position)
            .table(&mut self.table)
            .among(&among)
            .limits(limits)
            .deepening(self.deepening)
            .selective(go.mate.is_none())
            .max_depth(go.depth.or(mate_plies))
            .on_progress(|analysis| {
                let is_done = enough
                    .is_some_and(|time| among.len() == 1 || analysis.stats.elapsed >= time)
                    || mate_plies.is_some_and(|plies| analysis.score >= Score::win_in(plies));
                let is_heard = output.line(info(analysis, dialect)).is_ok();
                if is_heard && !is_done {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            })
            .run()
    }

    fn think(&mut self, job: &Job) -> io::Result<()> {
        let (analysis, output, dialect) = (self.search(job), self.output, self.dialect);
        if analysis.stats.counts != analysis.stats.completed || analysis.depth == 0 {
            output.line(info(&analysis, dialect))?;
        }
        if job.go.is_infinite {
            job.stopped.wait();
        }
        match (analysis.best_move(), dialect) {
            (Some(mv), _) => output.line(format_args!("bestmove {mv}")),
            (None, Dialect::Uci) => output.line("bestmove (none)"),
            (None, Dialect::Ucci) => output.line("nobestmove"),
        }
    }

    /// The time after which no pass is begun, and the time at which the search is cut off.
    fn allot(&self, go: &Go) -> (Option<Duration>, Option<Duration>) {
        let side = self.position.turn();
        let (Clock { time, increment }, unit) = match go.own.time {
            Some(_) => (go.own, self.time_unit),
            None => (go.clocks[side as usize], 1),
        };
        let from_clock = time.or(go.clocks[!side as usize].time).map(|time| {
            let (time, increment) = (time * unit, increment * unit);
            let share = time / go.moves_to_go.unwrap_or(30).clamp(1, 40) + increment;
            (
                share / 2,
                (2 * share).min((time - time / 5).saturating_sub(30)),
            )
        });
        let fixed = go.move_time.map(|time| time - (time / 20).min(10));
        let timeout = from_clock
            .map(|(_, most)| most)
            .into_iter()
            .chain(fixed)
            .min();
        (
            from_clock.map(|(enough, _)| Duration::from_millis(enough)),
            timeout.map(Duration::from_millis),
        )
    }

    fn perft(&mut self, depth: u8, cancel: &Cancel) -> io::Result<()> {
        let mut total = u64::from(depth == 0);
        for mv in self
            .position
            .legal_moves()
            .into_iter()
            .filter(|_| depth > 0)
        {
            let Some(count) = count_after(&mut self.position, mv, depth - 1, cancel) else {
                return self.output.line("info string perft stopped");
            };
            self.output.line(format_args!("{mv}: {count}"))?;
            total += count;
        }
        self.output.line(format_args!("\nNodes searched: {total}"))
    }
}

/// Perft after a move, in pieces small enough to stop between.
fn count_after(position: &mut Position, mv: Move, depth: u8, cancel: &Cancel) -> Option<u64> {
    position.advance(Some(mv));
    let count = match depth {
        _ if cancel.is_cancelled() => None,
        0..=3 => Some(position.perft(depth)),
        _ => position
            .legal_moves()
            .into_iter()
            .map(|mv| count_after(position, mv, depth - 1, cancel))
            .sum(),
    };
    position.undo();
    count
}
