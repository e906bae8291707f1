//! A game against the engine in the terminal.

use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use deepen_search::Limits;
use deepen_text::{LineCause, Lines, excerpt};

use crate::exit::{Exit, bad_input, note};
use crate::input::Input;
use crate::limits::LimitArgs;
use crate::resources::ResourceArgs;

/// How long the engine thinks about a move or a hint, unless it is given a limit.
const DEFAULT_TIME: Duration = Duration::from_secs(1);

/// The options that every game shares.
#[derive(Debug, clap::Args)]
pub(super) struct PlayArgs {
    /// Play against the engine in the terminal; it thinks for 1 s unless given a limit
    #[arg(long)]
    pub(super) play: bool,
    /// Let the engine move first
    #[arg(long, requires = "play")]
    pub(super) second: bool,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    resources: ResourceArgs,
}

impl PlayArgs {
    /// The cap on the table and the threads, if one was given.
    fn max_memory(&self) -> Option<usize> {
        self.resources
            .memory
            .and_then(|bytes| bytes.try_into().ok())
    }

    /// All cores for a game in the terminal. A manager or an interface expects one thread, and only
    /// one gives the same game each time under `--max-nodes`.
    pub(super) fn threads(&self) -> usize {
        let takes_all = self.play && self.limits.max_nodes.is_none();
        let cores = thread::available_parallelism().ok().filter(|_| takes_all);
        self.resources
            .threads
            .or(cores)
            .map_or(1, NonZeroUsize::get)
    }

    fn limits(&self) -> Limits {
        let (timeout, max_nodes) = (self.limits.timeout, self.limits.max_nodes);
        Limits::new()
            .timeout(timeout.or(max_nodes.is_none().then_some(DEFAULT_TIME)))
            .max_nodes(max_nodes)
            .max_memory(self.max_memory())
    }
}

/// A game as a person sees it, with moves as they are typed.
pub(super) trait TerminalGame {
    /// The board, which may use terminal colours.
    fn picture(&self) -> String;
    /// How to read the board and type a move, without a full stop.
    fn legend(&self) -> String;
    /// Who is to move.
    fn prompt(&self) -> String;
    /// How the game ended, if it has.
    fn result(&self) -> Option<String>;
    fn play(&mut self, mv: &str) -> Result<()>;
    fn undo(&mut self);
    /// The engine's choice for the player to move.
    fn suggest(&mut self, limits: Limits) -> Option<String>;
}

const COMMANDS: &str = "hint, undo, new, board, help, quit";
const IO_FAILED: &str = "cannot use standard input or output";

/// Runs an engine that speaks `protocol` on standard input and output.
pub(super) fn serve(
    protocol: &str,
    args: &PlayArgs,
    engine: impl FnOnce(Input, io::Stdout, Option<usize>, usize) -> io::Result<()>,
) -> Result<Exit> {
    if args.limits.timeout.is_some() || args.limits.max_nodes.is_some() {
        return Err(bad_input(format_args!(
            "--timeout and --max-nodes need --play; under {protocol}, the commands set the limits"
        )));
    }
    if io::stdin().is_terminal() {
        note(format_args!(
            "Listening for {protocol}. For a game in the terminal, add --play."
        ));
    }
    engine(
        Input::open("-")?,
        io::stdout(),
        args.max_memory(),
        args.threads(),
    )
    .context(IO_FAILED)?;
    Ok(Exit::Solved)
}

/// Plays until `quit` or the end of the input.
pub(super) fn run(game: &mut dyn TerminalGame, args: &PlayArgs) -> Result<Exit> {
    read_commands(game, args).context(IO_FAILED)
}

fn read_commands(game: &mut dyn TerminalGame, args: &PlayArgs) -> Result<Exit> {
    let mut session = Session {
        game,
        args,
        plies: 0,
        out: anstream::stdout(),
    };
    session.obey("help")?;
    session.advance()?;
    let mut lines = Lines::protocol(io::stdin().lock());
    loop {
        session.prompt()?;
        match lines
            .next_line()
            .map(|line| line.map_err(|error| error.cause))
        {
            None => break writeln!(session.out)?,
            Some(Err(LineCause::Io(error))) => return Err(error.into()),
            Some(Err(cause)) => writeln!(session.out, "Sorry, {cause}.")?,
            Some(Ok(line)) => match excerpt(line.text.trim()).to_lowercase().as_str() {
                "quit" | "exit" | "q" => break,
                command => session.obey(command)?,
            },
        }
    }
    Ok(Exit::Solved)
}

struct Session<'a> {
    game: &'a mut dyn TerminalGame,
    args: &'a PlayArgs,
    plies: usize,
    out: anstream::Stdout,
}

impl Session<'_> {
    fn obey(&mut self, command: &str) -> Result<()> {
        let is_over = self.game.result().is_some();
        // The person's last move, and the engine's answer if there was one.
        let last_turn = if self.is_engines_turn() { 1 } else { 2 };
        let reply = match command {
            "" => return Ok(()),
            "board" => return self.advance(),
            "new" => return self.take_back(self.plies),
            "undo" | "u" if self.plies >= last_turn => return self.take_back(last_turn),
            "undo" | "u" => "There is nothing to undo.".to_owned(),
            "help" | "?" => format!("{}, or {COMMANDS}.", self.game.legend()),
            _ if is_over => "The game is over. Type undo, new or quit.".to_owned(),
            "hint" | "h" => format!("Hint: {}", self.suggest().unwrap_or_default()),
            mv => match self.game.play(mv) {
                Ok(()) => {
                    self.plies += 1;
                    return self.advance();
                }
                Err(error) => format!("Sorry, {error}."),
            },
        };
        Ok(writeln!(self.out, "{reply}")?)
    }

    /// Lets the engine move if it is to, and shows the game.
    fn advance(&mut self) -> Result<()> {
        let is_due = self.is_engines_turn() && self.game.result().is_none();
        let answer = if is_due { self.suggest() } else { None };
        if let Some(mv) = &answer {
            self.game.play(mv)?;
            self.plies += 1;
        }
        write!(self.out, "\n{}", self.game.picture())?;
        for news in answer
            .map(|mv| format!("deepen plays {mv}"))
            .into_iter()
            .chain(self.game.result())
        {
            writeln!(self.out, "{news}.")?;
        }
        Ok(())
    }

    fn take_back(&mut self, plies: usize) -> Result<()> {
        (0..plies).for_each(|_| self.game.undo());
        self.plies -= plies;
        self.advance()
    }

    fn is_engines_turn(&self) -> bool {
        self.plies.is_multiple_of(2) == self.args.second
    }

    fn suggest(&mut self) -> Option<String> {
        self.game.suggest(self.args.limits())
    }

    fn prompt(&mut self) -> Result<()> {
        let prompt = if self.game.result().is_some() {
            "Game over".to_owned()
        } else {
            self.game.prompt()
        };
        write!(self.out, "{prompt}> ")?;
        Ok(self.out.flush()?)
    }
}
