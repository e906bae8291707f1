//! Plain generators, a line a move: `a = (1,2,3)(4,5)` or `b = [1, 2, 0]`.

use deepen_text::{could_be_data, excerpt, names_goal};

use super::{content, list, number};
use crate::error::invalid;
use crate::{Error, MAX_STICKERS, Puzzle};

const SET: &str = "PIECES";
/// How the names of positions begin. A position written as a list would otherwise pass for a move.
const GOAL_NAMES: [&str; 2] = ["solved", "solution"];
const START_NAMES: [&str; 5] = ["start", "initial", "scramble", "state", "position"];

/// A move, with its slots counted from 0.
enum Generator {
    Cycles(Vec<Vec<usize>>),
    Gather(Vec<usize>),
}

pub(super) fn read(text: &str) -> Result<Puzzle, Error> {
    let (mut moves, mut goals) = (Vec::new(), Vec::<Vec<&str>>::new());
    let mut has_names = false;
    for (at, line) in content(text) {
        let (name, body) = split_name(line);
        let is_among = |names: &[&str]| names.iter().any(|it| name.to_lowercase().starts_with(it));
        if names_goal(name) || (is_among(&GOAL_NAMES) && !is_title(line, body)) {
            goals.push(list(body).collect());
        } else if !is_title(line, body) || !moves.is_empty() {
            let doubt = match name {
                "" if has_names => {
                    Some("this could go on from the move above: join the lines, or name it")
                }
                "" if body.replace(' ', "").contains("),(") => {
                    Some("this could be several moves: write each on its own line, or name it")
                }
                _ if is_among(&START_NAMES) => Some(
                    "this is named as a position: take it out, and give it after the definition",
                ),
                _ => None,
            };
            if let Some(doubt) = doubt {
                return Err(invalid!("{doubt}").at(at));
            }
            has_names |= !name.is_empty();
            let name = match (name, moves.len()) {
                ("", count @ ..26) => char::from(b'a' + count as u8).to_string(),
                ("", count) => format!("m{}", count + 1),
                (name, _) => name.to_owned(),
            };
            moves.push((at, name, generator(body).map_err(|error| error.at(at))?));
        }
    }
    let reach = |generator: &Generator| match generator {
        Generator::Cycles(cycles) => cycles.iter().flatten().max().map_or(0, |last| last + 1),
        Generator::Gather(from) => from.len(),
    };
    let slots = moves
        .iter()
        .map(|it| reach(&it.2))
        .chain(goals.iter().map(Vec::len))
        .max();
    let mut builder = Puzzle::builder("puzzle");
    builder.set(
        SET,
        slots.ok_or_else(|| invalid!("the definition has no moves"))?,
        1,
    )?;
    builder.first_id = u32::from(moves.iter().any(|it| matches!(it.2, Generator::Cycles(_))));
    for (at, name, generator) in &moves {
        let defined = builder.declare(name).and_then(|()| match generator {
            Generator::Cycles(cycles) => {
                builder.cycles(name, SET, &Vec::from_iter(cycles.iter().map(Vec::as_slice)))
            }
            Generator::Gather(from) => builder.gather(name, SET, from, &[]),
        });
        defined.map_err(|error| error.at(*at))?;
    }
    for goal in goals {
        let labels = &mut builder.labels;
        let id = |label: &str| {
            labels
                .iter()
                .position(|known| known == label)
                .unwrap_or_else(|| {
                    labels.push(label.into());
                    labels.len() - 1
                }) as u32
        };
        let ids: Vec<_> = goal.into_iter().map(id).collect();
        builder.goal(ids);
    }
    // This format has no rotations, and x, y and z are common names for generators.
    builder.build_without_rotations()
}

/// The name on a line, which may be empty, and what follows it.
fn split_name(line: &str) -> (&str, &str) {
    let (name, body) = line.split_once(['=', ':']).unwrap_or_else(|| {
        let has_name = line.starts_with(char::is_alphabetic);
        line.split_at(
            line.find([' ', '\t', ',', ';', '(', '['])
                .filter(|_| has_name)
                .unwrap_or(0),
        )
    });
    (
        name.trim().trim_matches(['"', '\'']),
        body.trim_start_matches('=').trim(),
    )
}

fn is_title(line: &str, body: &str) -> bool {
    !line.contains('=') && !body.starts_with(['(', '[']) && !could_be_data(line)
}

fn generator(body: &str) -> Result<Generator, Error> {
    let numbers = |text| list(text).map(number).collect::<Result<Vec<usize>, _>>();
    let all = numbers(body).map_err(|error| {
        invalid!("{error}; a definition has moves such as a = (1,2,3) or b = [1, 2, 0]")
    })?;
    if all.len() > MAX_STICKERS || all.iter().any(|&slot| slot > MAX_STICKERS) {
        return Err(Error::TooManyStickers);
    }
    let from_one = |slots: Vec<usize>| slots.into_iter().map(|slot| slot - 1).collect();
    if body.matches('[').count() > 1 {
        return Err(invalid!("a move is one list, or cycles in round brackets"));
    }
    if !body.contains('(') {
        return match (all.is_empty(), all.contains(&0)) {
            (true, _) => Err(invalid!("a move needs cycles or a list after its name")),
            (_, true) => Ok(Generator::Gather(all)),
            (_, false) => Ok(Generator::Gather(from_one(all))),
        };
    }
    if all.contains(&0) {
        return Err(invalid!(
            "cycles count from 1; a list from 0 goes in square brackets"
        ));
    }
    let mut cycles = Vec::new();
    for part in body
        .split_inclusive(')')
        .filter(|part| list(part).next().is_some())
    {
        let cycle = part
            .trim_start_matches([' ', '\t', ',', ';', '*', '"'])
            .strip_prefix('(');
        let cycle = cycle
            .and_then(|it| it.strip_suffix(')'))
            .filter(|it| !it.contains('('));
        cycles.push(from_one(numbers(cycle.ok_or_else(|| {
            invalid!("\"{}\" is not a cycle", excerpt(part))
        })?)?));
    }
    Ok(Generator::Cycles(cycles))
}
