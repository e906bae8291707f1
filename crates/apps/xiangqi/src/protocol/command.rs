//! Reading a line of either protocol.

use std::iter::Peekable;
use std::str::{FromStr, SplitWhitespace};
use std::sync::{Arc, OnceLock};

use deepen_search::Cancel;
use deepen_search::game::Deepening;

use super::Job;
use crate::{Error, Move, Position, Side};

pub(super) const MAX_HASH_MEBIBYTES: usize = 2048;
const MAX_PERFT_DEPTH: u8 = 11;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    Uci,
    Ucci,
}

pub(super) enum Command {
    Hello(Dialect),
    IsReady,
    NewGame,
    Hash { mebibytes: usize },
    Deepening(Deepening),
    UseMilliseconds(bool),
    Position(Box<Position>),
    BanMoves(Vec<Move>),
    Go(Arc<Job>),
    Stop,
    Show,
    Quit,
    Malformed(Fault),
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error(transparent)]
    Rules(#[from] Error),
    #[error("unknown {0} `{1}`")]
    Unknown(&'static str, String),
    #[error("`{0}` needs {1}")]
    Needs(String, &'static str),
}

/// What `go` asks for. Times are in milliseconds, but for [`Go::own`].
#[derive(Default)]
pub(super) struct Go {
    pub(super) perft: Option<u8>,
    pub(super) depth: Option<u32>,
    pub(super) nodes: Option<u64>,
    pub(super) mate: Option<u32>,
    pub(super) move_time: Option<u64>,
    pub(super) moves_to_go: Option<u64>,
    /// UCI gives a clock for each [`Side`].
    pub(super) clocks: [Clock; 2],
    /// UCCI gives the mover's, in the unit that `usemillisec` chose.
    pub(super) own: Clock,
    pub(super) among: Option<Vec<Move>>,
    /// The move is to be held back until `stop`.
    pub(super) is_infinite: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Clock {
    pub(super) time: Option<u64>,
    pub(super) increment: u64,
}

type Words<'a> = Peekable<SplitWhitespace<'a>>;

impl Command {
    /// Reads a line, unless it calls for nothing.
    pub(super) fn parse(line: &str) -> Option<Self> {
        let mut words = line.split_whitespace().peekable();
        let command = match words.next()?.to_ascii_lowercase().as_str() {
            "uci" => Ok(Self::Hello(Dialect::Uci)),
            "ucci" => Ok(Self::Hello(Dialect::Ucci)),
            "isready" => Ok(Self::IsReady),
            "ucinewgame" => Ok(Self::NewGame),
            "setoption" => option(words).transpose()?,
            "position" => position(words).map(|position| Self::Position(Box::new(position))),
            "banmoves" => words
                .map(|word| Ok(word.parse()?))
                .collect::<Result<_, _>>()
                .map(Self::BanMoves),
            "go" => Go::parse(words).map(|go| {
                Self::Go(Arc::new(Job {
                    go,
                    cancel: Cancel::new(),
                    stopped: OnceLock::new(),
                }))
            }),
            "stop" | "ponderhit" => Ok(Self::Stop),
            "d" => Ok(Self::Show),
            "quit" => Ok(Self::Quit),
            "debug" => return None,
            other => Err(Fault::Unknown("command", other.to_owned())),
        };
        Some(command.unwrap_or_else(Self::Malformed))
    }
}

/// UCI's `name Hash value 64`, or UCCI's `hashsize 64`.
fn option(words: Words<'_>) -> Result<Option<Command>, Fault> {
    let words: Vec<_> = words
        .map(str::to_ascii_lowercase)
        .filter(|word| word != "name" && word != "value")
        .collect();
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    Ok(Some(match words[..] {
        [name @ ("hash" | "hashsize"), size] => Command::Hash {
            mebibytes: number::<usize>(name, Some(size))?.clamp(1, MAX_HASH_MEBIBYTES),
        },
        ["deepening", "linear"] => Command::Deepening(Deepening::Linear),
        ["deepening", "geometric"] => Command::Deepening(Deepening::Geometric(1.5)),
        ["usemillisec", switch] => Command::UseMilliseconds(matches!(switch, "true" | "on")),
        ["newgame"] | ["clear", "hash"] => Command::NewGame,
        ["uci_variant", "xiangqi"] => return Ok(None),
        _ => return Err(Fault::Unknown("option", words.join(" "))),
    }))
}

fn position(mut words: Words<'_>) -> Result<Position, Fault> {
    let start: Vec<_> = words
        .by_ref()
        .take_while(|word| !word.eq_ignore_ascii_case("moves"))
        .collect();
    let mut position = match start[..] {
        [word] if word.eq_ignore_ascii_case("startpos") => Position::default(),
        [word, ref fen @ ..] if word.eq_ignore_ascii_case("fen") => fen.join(" ").parse()?,
        _ => {
            return Err(Fault::Needs(
                "position".to_owned(),
                "startpos or fen FEN, then perhaps moves",
            ));
        }
    };
    for word in words {
        position.play(word.parse()?)?;
    }
    Ok(position)
}

fn number<T: FromStr>(name: &str, word: Option<&str>) -> Result<T, Fault> {
    word.and_then(|word| word.parse().ok())
        .ok_or_else(|| Fault::Needs(name.to_owned(), "a whole number"))
}

impl Go {
    fn parse(mut words: Words<'_>) -> Result<Self, Fault> {
        let mut go = Self::default();
        while let Some(name) = words.next().map(str::to_ascii_lowercase) {
            match name.as_str() {
                "infinite" | "ponder" => go.is_infinite = true,
                "depth" if words.next_if_eq(&"infinite").is_some() => go.is_infinite = true,
                "draw" => {}
                "searchmoves" => {
                    let moves =
                        std::iter::from_fn(|| words.next_if(|word| word.parse::<Move>().is_ok()));
                    go.among = Some(moves.map(str::parse).collect::<Result<_, _>>()?);
                }
                _ => go.set(&name, words.next())?,
            }
        }
        Ok(go)
    }

    fn set(&mut self, name: &str, value: Option<&str>) -> Result<(), Fault> {
        // A clock that has run out may be negative.
        let time = || number::<i64>(name, value).map(|time| time.clamp(0, u32::MAX.into()) as u64);
        let [red, black] = [Side::Red as usize, Side::Black as usize];
        match name {
            "perft" => {
                let depth = number(name, value)
                    .ok()
                    .filter(|&depth| depth <= MAX_PERFT_DEPTH);
                self.perft =
                    Some(depth.ok_or_else(|| Fault::Needs(name.to_owned(), "a depth of 0 to 11"))?);
            }
            "depth" => self.depth = Some(number(name, value)?),
            "nodes" => self.nodes = Some(number(name, value)?),
            "mate" => self.mate = Some(number(name, value)?),
            "movestogo" => self.moves_to_go = Some(number(name, value)?),
            "movetime" => self.move_time = Some(time()?),
            "wtime" => self.clocks[red].time = Some(time()?),
            "btime" => self.clocks[black].time = Some(time()?),
            "winc" => self.clocks[red].increment = time()?,
            "binc" => self.clocks[black].increment = time()?,
            "time" => self.own.time = Some(time()?),
            "increment" => self.own.increment = time()?,
            "opptime" | "oppincrement" | "oppmovestogo" => drop(time()?),
            _ => return Err(Fault::Unknown("limit", name.to_owned())),
        }
        Ok(())
    }

    /// Whether only `stop` is sure to end it.
    pub(super) fn is_endless(&self) -> bool {
        let clocks = self.clocks[0]
            .time
            .or(self.clocks[1].time)
            .or(self.own.time);
        let has_limit = clocks.or(self.move_time).or(self.nodes).is_some()
            || self.depth.or(self.mate).is_some();
        self.perft.is_none() && (self.is_infinite || !has_limit)
    }
}
