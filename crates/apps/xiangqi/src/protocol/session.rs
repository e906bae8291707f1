//! Obeying commands, one at a time.

use std::io::{self, Write};
use std::ops::ControlFlow;

use deepen_search::game::{AlphaBeta, Analysis, Deepening, MAX_THREADS, Score, Table};
use deepen_search::{Cancel, Limits, Stop};

use super::command::{Command, Dialect, Fault, MAX_HASH_MEBIBYTES};
use super::go::Go;
use super::output::{Output, info};
use super::time::{Stability, TimeAllowance, allot};
use crate::{Move, Position};

const DEFAULT_HASH_MEBIBYTES: usize = 64;

pub(super) struct Session<'a, W> {
    output: &'a Output<W>,
    dialect: Dialect,
    position: Position,
    /// Whether the last `position` command was refused, so that `position` is not the game's.
    is_position_stale: bool,
    banned: Vec<Move>,
    table: Table<Move>,
    hash_mebibytes: usize,
    max_memory: Option<usize>,
    threads: usize,
    deepening: Deepening,
    /// The milliseconds in a unit of UCCI's clock.
    time_unit: u64,
    /// Whether `bestmove` also names the reply to ponder on.
    may_ponder: bool,
}

impl<'a, W: Write> Session<'a, W> {
    pub(super) fn new(output: &'a Output<W>, max_memory: Option<usize>, threads: usize) -> Self {
        Self {
            output,
            dialect: Dialect::Uci,
            position: Position::default(),
            is_position_stale: false,
            banned: Vec::new(),
            table: Table::with_max_bytes(DEFAULT_HASH_MEBIBYTES << 20),
            hash_mebibytes: DEFAULT_HASH_MEBIBYTES,
            max_memory,
            threads: threads.clamp(1, MAX_THREADS),
            deepening: Deepening::default(),
            time_unit: 1,
            may_ponder: false,
        }
    }

    pub(super) fn obey(&mut self, command: Command) -> io::Result<()> {
        match command {
            Command::Hello(dialect) => self.greet(dialect)?,
            Command::IsReady => self.output.line("readyok")?,
            Command::NewGame => self.clear_table(),
            Command::Hash { mebibytes } => {
                self.hash_mebibytes = mebibytes;
                self.clear_table();
            }
            Command::Threads(threads) => self.threads = threads.clamp(1, MAX_THREADS),
            Command::Deepening(deepening) => self.deepening = deepening,
            Command::UseMilliseconds(is_on) => self.time_unit = if is_on { 1 } else { 1000 },
            Command::Ponder(is_on) => self.may_ponder = is_on,
            Command::Position(position) => self.set_position(position)?,
            Command::BanMoves(moves) => self.banned = moves,
            Command::Go(go) => self.go(&go)?,
            // UCCI lets an engine answer with no entry of its table.
            Command::Probe => self.output.line("pophash")?,
            Command::Show if self.is_position_stale => self.output.error(Fault::NoPosition)?,
            Command::Show => self.output.line(format_args!("Fen: {}", self.position))?,
            Command::Quit if self.dialect == Dialect::Ucci => self.output.line("bye")?,
            Command::Quit | Command::Stop | Command::PonderHit | Command::Nothing => {}
            Command::Malformed(fault) => self.output.error(fault)?,
        }
        Ok(())
    }

    fn clear_table(&mut self) {
        self.table = Table::with_max_bytes(self.hash_mebibytes << 20);
    }

    fn greet(&mut self, dialect: Dialect) -> io::Result<()> {
        self.dialect = dialect;
        let hash =
            format!("type spin default {DEFAULT_HASH_MEBIBYTES} min 1 max {MAX_HASH_MEBIBYTES}");
        let threads = format!("type spin default {} min 1 max {MAX_THREADS}", self.threads);
        let deepening = "type combo default linear var linear var geometric";
        let ponder = "type check default false";
        self.output
            .line(concat!("id name deepen ", env!("CARGO_PKG_VERSION")))?;
        self.output.line("id author The deepen authors")?;
        self.output.line(match dialect {
            Dialect::Uci => format!(
                "option name Hash {hash}\noption name Threads {threads}\n\
                 option name Deepening {deepening}\noption name Ponder {ponder}\nuciok"
            ),
            Dialect::Ucci => format!(
                "option usemillisec type check default true\noption hashsize {hash}\n\
                 option threads {threads}\noption deepening {deepening}\n\
                 option ponder {ponder}\nucciok"
            ),
        })
    }

    fn set_position(&mut self, position: Result<Box<Position>, Fault>) -> io::Result<()> {
        self.is_position_stale = position.is_err();
        self.banned.clear();
        match position {
            Ok(position) => self.position = *position,
            Err(fault) => self.output.error(fault)?,
        }
        Ok(())
    }

    fn go(&mut self, go: &Go) -> io::Result<()> {
        if let Some(name) = go.bad_limit.clone() {
            self.output.error(Fault::Needs(name, "a whole number"))?;
        }
        let line = match (self.is_position_stale, go.perft) {
            (true, Some(_)) => return self.output.error(Fault::NoPosition),
            (true, None) => self.output.error(Fault::NoPosition).map(|()| Vec::new())?,
            (false, Some(depth)) => return self.perft(depth, &go.stopped.cancel),
            (false, None) => self.think(go)?,
        };
        if go.is_infinite {
            go.stopped.wait();
        } else if go.ponders {
            go.pondering_over.wait();
        }
        self.output.line(match (&line[..], self.dialect) {
            ([mv, reply, ..], _) if self.may_ponder => format!("bestmove {mv} ponder {reply}"),
            ([mv, ..], _) => format!("bestmove {mv}"),
            ([], Dialect::Uci) => "bestmove (none)".to_owned(),
            ([], Dialect::Ucci) => "nobestmove".to_owned(),
        })
    }

    /// Finds the best line. After pondering, the search begins again under the clock, and the
    /// table takes it quickly to the depth that it had reached.
    fn think(&mut self, go: &Go) -> io::Result<Vec<Move>> {
        let pondered =
            (go.ponders).then(|| self.search(go, (None, None), &go.pondering_over.cancel));
        let analysis = match pondered {
            Some(done)
                if done.stop != Some(Stop::Cancelled) || go.stopped.cancel.is_cancelled() =>
            {
                done
            }
            _ => {
                let allowance = allot(go, self.position.turn(), self.time_unit);
                let timed = self.search(go, allowance, &go.stopped.cancel);
                pondered
                    .filter(|early| early.depth > timed.depth)
                    .unwrap_or(timed)
            }
        };
        if analysis.stats.counts != analysis.stats.completed || analysis.depth == 0 {
            self.output.line(info(&analysis, self.dialect))?;
        }
        Ok(analysis.line)
    }

    fn search(
        &mut self,
        go: &Go,
        (enough, timeout): TimeAllowance,
        cancel: &Cancel,
    ) -> Analysis<Move> {
        let (output, dialect) = (self.output, self.dialect);
        let limits = Limits::new()
            .timeout(timeout)
            .max_nodes(go.nodes)
            .max_memory(self.max_memory)
            .cancel(cancel.clone());
        let mut among = self.position.legal_moves();
        among.retain(|mv| {
            !self.banned.contains(mv) && (go.among.is_empty() || go.among.contains(mv))
        });
        let mate_plies = go.mate.map(|moves| moves.saturating_mul(2));
        if mate_plies.is_some() {
            // What selective searches have stored could hide the mate.
            self.clear_table();
        }
        let mut stability = Stability::default();
        AlphaBeta::new(&mut self.position)
            .table(&mut self.table)
            .among(&among)
            .limits(limits)
            .threads(self.threads)
            .deepening(self.deepening)
            .selective(go.mate.is_none())
            .max_depth(go.depth.or(mate_plies))
            .on_progress(|analysis| {
                let factor = stability.time_factor(analysis);
                let is_done = enough.is_some_and(|time| {
                    among.len() == 1 || analysis.stats.elapsed >= time.mul_f32(factor)
                }) || mate_plies
                    .is_some_and(|plies| analysis.score >= Score::win_in(plies));
                let is_sent = output.line(info(analysis, dialect)).is_ok();
                if is_sent && !is_done {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            })
            .run()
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
