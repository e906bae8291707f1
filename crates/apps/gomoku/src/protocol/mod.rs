//! The Gomocup protocol: <https://plastovicka.github.io/protocl2en.htm>.

mod refusal;
mod settings;

use std::io::{self, BufRead, Write};

use deepen_text::{LineCause, Lines, excerpt};
use refusal::Refusal;
use settings::Settings;

use crate::point::POINTS;
use crate::{Board, Engine, Error, Point, Rule, Stone};

/// Colours mean nothing under the rules on offer, so the brain always takes Black.
const OWN: Stone = Stone::Black;
const OPPONENT: Stone = Stone::White;
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Plays as a Gomocup brain until `END` or the end of the input.
///
/// A command that cannot be obeyed gets an `ERROR` or `UNKNOWN` reply and changes nothing. The
/// manager reads no reply to `INFO`, so a bad value is reported at the next request for a move.
/// `max_memory` caps the bytes of the table and the threads, whatever the manager allows.
///
/// # Errors
/// Only if reading or writing fails.
pub fn serve(input: impl BufRead, output: impl Write, max_memory: Option<usize>) -> io::Result<()> {
    serve_on_threads(input, output, max_memory, 1)
}

/// As [`serve`], but it thinks on this many threads until `INFO thread_num` says otherwise.
///
/// # Errors
/// Only if reading or writing fails.
pub fn serve_on_threads(
    input: impl BufRead,
    mut output: impl Write,
    max_memory: Option<usize>,
    threads: usize,
) -> io::Result<()> {
    let mut brain = Brain {
        settings: Settings::new(max_memory, threads),
        ..Brain::default()
    };
    let mut lines = Lines::protocol(input);
    while let Some(line) = lines.next_line() {
        let line = match line.map_err(|error| error.cause) {
            Ok(line) => line.text.to_owned(),
            Err(LineCause::Io(error)) => return Err(error),
            // No valid argument ends like this, so the line is refused as its command would be.
            Err(_) => format!("{}...", String::from_utf8_lossy(lines.start_of_long_line())),
        };
        let (command, argument) = split_word(&line);
        let reply = match command.to_ascii_uppercase().as_str() {
            "" => None,
            "END" => break,
            _ if brain.setup.is_some() => brain.set_up(line.trim()).transpose(),
            command => brain.obey(command, argument).transpose(),
        };
        match reply {
            None => continue,
            Some(Ok(reply)) => writeln!(output, "{reply}")?,
            Some(Err(refusal)) => writeln!(output, "ERROR {refusal}")?,
        }
        output.flush()?;
    }
    Ok(())
}

fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace)
        .map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

type Stones = Vec<(Point, Stone)>;
type Reply = Result<Option<String>, Refusal>;

#[derive(Default)]
struct Brain {
    engine: Engine,
    settings: Settings,
    size: Option<u8>,
    /// A list and not a [`Board`]: any stone may be taken back, and the rule may change.
    stones: Stones,
    /// Between `BOARD` and `DONE`, the stones so far or the first fault.
    setup: Option<Result<Stones, Refusal>>,
}

impl Brain {
    fn obey(&mut self, command: &str, argument: &str) -> Reply {
        match command {
            "START" => self.start(argument.parse().map_err(|_| Error::Size)?),
            "RECTSTART" => match argument.split_once(',') {
                Some((width, height)) if width.trim() == height.trim() => {
                    self.obey("START", width.trim())
                }
                _ => Err(Refusal::NotSquare),
            },
            "RESTART" => self.start(self.size.ok_or(Refusal::NotStarted)?),
            "BEGIN" => self.choose_move(self.stones.clone()),
            "TURN" => {
                self.choose_move([&self.stones[..], &[(argument.parse()?, OPPONENT)]].concat())
            }
            "BOARD" => {
                self.setup = Some(Ok(Vec::new()));
                Ok(None)
            }
            "SWAP2BOARD" => {
                self.setup = Some(Err(Refusal::Swap2));
                Ok(None)
            }
            "TAKEBACK" => self.take_back(argument.parse()?),
            "INFO" => {
                let (key, value) = split_word(argument);
                self.settings.update(key, value);
                Ok(None)
            }
            "ABOUT" => Ok(Some(format!(r#"name="deepen", version="{VERSION}""#))),
            _ => Ok(Some(format!("UNKNOWN command {}", excerpt(command)))),
        }
    }

    fn start(&mut self, size: u8) -> Reply {
        // This builds the tables of both rules while the clock is not yet running.
        for rule in [Rule::Freestyle, Rule::ExactlyFive] {
            Board::new(size, rule)?;
        }
        self.size = Some(size);
        self.stones.clear();
        self.settings.begin_match();
        Ok(Some("OK".to_owned()))
    }

    fn take_back(&mut self, point: Point) -> Reply {
        let index = self.stones.iter().position(|&(at, _)| at == point);
        self.stones.remove(index.ok_or(Refusal::Vacant(point))?);
        Ok(Some("OK".to_owned()))
    }

    /// Takes a line that follows `BOARD`. The manager reads no reply before `DONE`.
    fn set_up(&mut self, line: &str) -> Reply {
        let Some(stones) = self.setup.take() else {
            return Ok(None);
        };
        if line.eq_ignore_ascii_case("DONE") {
            return self.choose_move(stones?);
        }
        self.setup = Some(stones.and_then(|mut stones| {
            stones.push(read_stone(line)?);
            if stones.len() > POINTS {
                Err(Error::Taken.into())
            } else {
                Ok(stones)
            }
        }));
        Ok(None)
    }

    /// Moves in the position with these stones, and makes the result the game's.
    fn choose_move(&mut self, mut stones: Stones) -> Reply {
        let size = self.size.ok_or(Refusal::NotStarted)?;
        self.settings.report_bad_value()?;
        let mut board = Board::with_stones(size, self.settings.rule()?, &stones, OWN)?;
        self.engine.max_depth = self.settings.max_depth;
        self.engine.set_threads(self.settings.threads);
        let analysis = self.engine.think(&mut board, &self.settings.limits());
        self.settings.spend(analysis.stats.elapsed);
        let point = analysis.best_move().ok_or(Error::GameOver)?;
        stones.push((point, OWN));
        self.stones = stones;
        Ok(Some(point.to_string()))
    }
}

fn read_stone(line: &str) -> Result<(Point, Stone), Refusal> {
    match line
        .rsplit_once(',')
        .map(|(point, owner)| (point.parse(), owner.trim()))
    {
        Some((Ok(point), "1")) => Ok((point, OWN)),
        Some((Ok(point), "2")) => Ok((point, OPPONENT)),
        _ => Err(Refusal::Stone(excerpt(line))),
    }
}
