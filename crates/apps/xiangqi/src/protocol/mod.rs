//! UCI and UCCI.
//!
//! The calling thread only reads, so that `stop`, `isready` and `quit` are heard during a search.
//! It queues every other command for a second thread, which obeys them in order.

mod command;
mod info;
mod session;

use std::fmt::Display;
use std::io::{self, BufRead, Write};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};
use std::{panic, thread};

use command::{Command, Go};
use deepen_search::Cancel;
use session::Session;

/// Acts as a UCI or UCCI engine, with ranks 0 to 9 in both, until `quit` or the end of the input.
///
/// A malformed command gets an `info string error:` reply and changes nothing. At the end of the
/// input, searches that have a limit run to it. `max_memory` caps the table's bytes, whatever
/// the `Hash` option says.
///
/// # Errors
/// Only if reading or writing fails.
pub fn serve(
    input: impl BufRead,
    output: impl Write + Send,
    max_memory: Option<usize>,
) -> io::Result<()> {
    let output = Output(Mutex::new(output));
    let (queue, commands) = mpsc::channel();
    thread::scope(|scope| {
        let worker = thread::Builder::new().spawn_scoped(scope, || {
            Session::new(&output, max_memory).obey_all(commands)
        })?;
        let mut jobs = Jobs::default();
        let listened = listen(input, queue, &mut jobs, &output);
        jobs.stop(|go| go.is_endless());
        worker
            .join()
            .unwrap_or_else(|cause| panic::resume_unwind(cause))
            .and(listened)
    })
}

fn listen(
    input: impl BufRead,
    queue: Sender<Command>,
    jobs: &mut Jobs,
    output: &Output<impl Write>,
) -> io::Result<()> {
    for line in input.split(b'\n') {
        let Some(command) = Command::parse(&String::from_utf8_lossy(&line?)) else {
            continue;
        };
        let is_last = matches!(command, Command::Quit);
        match &command {
            Command::Go(job) => jobs.add(job),
            Command::Stop => jobs.stop(|_| true),
            // A count is of no use unfinished, and scripts follow `go perft` with `quit`.
            Command::Quit => jobs.stop(|go| go.perft.is_none()),
            Command::IsReady if jobs.live().any(|job| job.go.perft.is_none()) => {
                output.line("readyok")?;
                continue;
            }
            _ => {}
        }
        if queue.send(command).is_err() || is_last {
            break;
        }
    }
    Ok(())
}

/// A `go` command, shared by the two threads.
struct Job {
    go: Go,
    cancel: Cancel,
    /// Set with `cancel`, for a search that has ended but may not yet say so.
    stopped: OnceLock<()>,
}

/// The jobs that are queued or running.
#[derive(Default)]
struct Jobs(Vec<Weak<Job>>);

impl Jobs {
    fn add(&mut self, job: &Arc<Job>) {
        self.0.retain(|job| job.strong_count() > 0);
        self.0.push(Arc::downgrade(job));
    }

    fn live(&self) -> impl Iterator<Item = Arc<Job>> {
        self.0.iter().filter_map(Weak::upgrade)
    }

    fn stop(&self, which: impl Fn(&Go) -> bool) {
        for job in self.live().filter(|job| which(&job.go)) {
            job.cancel.cancel();
            job.stopped.get_or_init(|| ());
        }
    }
}

/// Whole lines, from either thread, sent at once.
struct Output<W>(Mutex<W>);

impl<W: Write> Output<W> {
    fn line(&self, text: impl Display) -> io::Result<()> {
        let mut writer = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        writeln!(writer, "{text}")?;
        writer.flush()
    }
}
