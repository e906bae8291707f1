//! UCI and UCCI.
//!
//! The calling thread only reads, so that `stop`, `ponderhit`, `isready` and `quit` take effect
//! during a search. It queues the commands for a second thread, which obeys them in order.

mod command;
mod go;
mod output;
mod session;
mod time;

use std::io::{self, BufRead, Write};
use std::sync::mpsc::{self, SyncSender, TrySendError};
use std::sync::{Arc, Weak};
use std::{panic, thread};

use command::Command;
use deepen_text::{LineCause, Lines};
use go::Go;
use output::Output;
use session::Session;

/// The most commands that wait to be obeyed. Beyond that, reading waits too.
const MAX_QUEUED: usize = 1024;

/// Acts as a UCI or UCCI engine, with ranks 0 to 9 in both, until `quit` or the end of the input.
///
/// Unknown words are ignored, and a malformed command gets an `info string error:` reply. After a
/// `position` that was refused, `go` gives no move until another is accepted. At the end of the
/// input, searches that have a limit run to it. `max_memory` caps the bytes of the table and
/// the threads, whatever the `Hash` option says.
///
/// # Errors
/// Only if reading or writing fails.
pub fn serve(
    input: impl BufRead,
    output: impl Write + Send,
    max_memory: Option<usize>,
) -> io::Result<()> {
    serve_on_threads(input, output, max_memory, 1)
}

/// As [`serve`], but it searches on this many threads until the `Threads` option says otherwise.
///
/// # Errors
/// Only if reading or writing fails.
pub fn serve_on_threads(
    input: impl BufRead,
    output: impl Write + Send,
    max_memory: Option<usize>,
    threads: usize,
) -> io::Result<()> {
    let output = Output::new(output);
    let (queue, commands) = mpsc::sync_channel(MAX_QUEUED);
    thread::scope(|scope| {
        let worker = thread::Builder::new().spawn_scoped(scope, || {
            let mut session = Session::new(&output, max_memory, threads);
            (commands.into_iter()).try_for_each(|command| session.obey(command))
        })?;
        let mut searches = Searches::default();
        let listened = listen(input, queue, &mut searches, &output);
        searches.stop(Go::is_endless);
        worker
            .join()
            .unwrap_or_else(|cause| panic::resume_unwind(cause))
            .and(listened)
    })
}

fn listen(
    input: impl BufRead,
    queue: SyncSender<Command>,
    searches: &mut Searches,
    output: &Output<impl Write>,
) -> io::Result<()> {
    let mut lines = Lines::protocol(input);
    while let Some(line) = lines.next_line() {
        let command = match line.map_err(|error| error.cause) {
            Ok(line) => Command::parse(line.text),
            Err(LineCause::Io(error)) => return Err(error),
            Err(_) => Command::too_long(&String::from_utf8_lossy(lines.start_of_long_line())),
        };
        let is_last = matches!(command, Command::Quit);
        match &command {
            Command::Go(go) => searches.add(go),
            Command::PonderHit => searches.live().for_each(|go| go.pondering_over.raise()),
            Command::Stop => searches.stop(|_| true),
            // A count is of no use unfinished, and scripts follow `go perft` with `quit`.
            Command::Quit => searches.stop(|go| go.perft.is_none()),
            Command::IsReady if searches.live().any(|go| go.perft.is_none()) => {
                output.line("readyok")?;
                continue;
            }
            _ => {}
        }
        let is_queued = match queue.try_send(command) {
            Err(TrySendError::Full(command)) => {
                // No `stop` can be read during the wait, so no search may be waiting for one.
                searches.stop(Go::is_endless);
                queue.send(command).is_ok()
            }
            sent => sent.is_ok(),
        };
        if !is_queued || is_last {
            break;
        }
    }
    Ok(())
}

/// The `go` commands that are queued or running.
#[derive(Default)]
struct Searches(Vec<Weak<Go>>);

impl Searches {
    fn add(&mut self, go: &Arc<Go>) {
        self.0.retain(|go| go.strong_count() > 0);
        self.0.push(Arc::downgrade(go));
    }

    fn live(&self) -> impl Iterator<Item = Arc<Go>> {
        self.0.iter().filter_map(Weak::upgrade)
    }

    fn stop(&self, which: impl Fn(&Go) -> bool) {
        self.live().filter(|go| which(go)).for_each(|go| go.stop());
    }
}
