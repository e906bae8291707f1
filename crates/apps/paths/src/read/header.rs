//! What the names in a header say about the columns.

// Each list of names is in order of preference.
const FROM: &str = "from source src origin start init tail u 1";
const TO: &str = "to target dst dest destination end goal term head v 2";
const COST: &str = "cost weight distance length dist km miles time duration minutes price fare";
const ONE_WAY: &str = "oneway 1way directed unidirectional";
const TWO_WAY: &str = "twoway 2way both bothways bidirectional undirected symmetric";
/// Words that add nothing to the name of a place's column, as in `FromNodeId`.
const FILLERS: &str = "id name node vertex city place station stop airport";
/// The last words in the names of columns that label a row, and so hold neither a cost nor a place.
const LABELS: &str =
    "id key index no nr number code name label type edge arc query osmid fid gid unnamed";

/// Whether `word` is in a list of names.
pub(super) fn lists(names: &str, word: &str) -> bool {
    names.split(' ').any(|name| name.eq_ignore_ascii_case(word))
}

/// The words of a name in lower case: `FreeFlowTime` and `free_flow_time` have the same three.
fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut previous) = (String::new(), ' ');
    for c in name.chars() {
        let is_boundary = (c.is_uppercase() && previous.is_lowercase())
            || c.is_numeric() != previous.is_numeric();
        spaced.extend(is_boundary.then_some(' '));
        spaced.extend(if c.is_alphanumeric() { c } else { ' ' }.to_lowercase());
        previous = c;
    }
    spaced.split_whitespace().map(String::from).collect()
}

/// The columns that a header gives to the start and to the end.
pub(super) fn place_columns(header: &[&str]) -> [Option<usize>; 2] {
    let essence = |name: &&str| {
        let mut words = words(name);
        words.retain(|word| name.contains(char::is_alphabetic) && !lists(FILLERS, word));
        words
    };
    let essences = Vec::from_iter(header.iter().map(essence));
    let column = |name| essences.iter().position(|words| words == &[name]);
    [FROM, TO].map(|names| names.split(' ').find_map(column))
}

/// The best column for a cost. A plain `length` is preferred to `length_m` or `travel_time`.
pub(super) fn cost_column(header: &[&str]) -> Option<usize> {
    let rank = |name: &str| {
        let words = words(name);
        let preference = COST
            .split(' ')
            .position(|cost| words.iter().any(|word| word == cost))?;
        let is_other = lists("reverse start end departure arrival", &words[0]);
        (!is_other).then_some((words.len() > 1, preference))
    };
    let ranks = header
        .iter()
        .zip(0..)
        .filter_map(|(name, column)| Some((rank(name)?, column)));
    ranks.min().map(|(_, column)| column)
}

/// The column that has this name, however its words are joined.
pub(super) fn column_named(header: &[&str], name: &str) -> Option<usize> {
    let exact = header.iter().position(|other| *other == name);
    exact.or_else(|| {
        header
            .iter()
            .position(|other| words(other).concat() == words(name).concat())
    })
}

/// The column that says which way each arc goes. If it is one of yes and no, such as `is_oneway`,
/// this also gives the answer that makes an arc one-way.
pub(super) fn direction_column(header: &[&str]) -> Option<(usize, Option<bool>)> {
    const IGNORED: &str = "is flag yn of travel traffic flow road street edge arc link";
    let kinds = header.iter().enumerate().filter_map(|(column, name)| {
        let name = String::from_iter(words(name).into_iter().filter(|word| !lists(IGNORED, word)));
        let name = name.strip_prefix("is").unwrap_or(&name);
        let answer = (lists(ONE_WAY, name) || lists(TWO_WAY, name)).then(|| lists(ONE_WAY, name));
        let is_direction = lists("direction directions directionality dir way ways", name);
        (answer.is_some() || is_direction).then_some((column, answer))
    });
    kinds.min_by_key(|(_, answer)| answer.is_none())
}

/// Whether an arc goes from its start to its end, and whether it goes back. `one_way` is the answer
/// that makes it one-way, in a column of yes and no.
pub(super) fn directions(text: &str, one_way: Option<bool>) -> Option<[bool; 2]> {
    let word = words(text).concat();
    let is = |names, signs| lists(names, &word) || lists(signs, text);
    let is_yes = lists("yes y true t 1 1.0", text);
    match one_way {
        Some(answer) if is_yes || lists("no n false f 0 0.0", text) => {
            Some([true, is_yes != answer])
        }
        _ if is(TWO_WAY, "<-> <> ↔ two bi") => Some([true, true]),
        _ if is(ONE_WAY, "-> > → 1 one uni ft fwd forward forwards") => Some([true, false]),
        _ => lists("<- < ← -1 tf back backward backwards reverse", text).then_some([false, true]),
    }
}

/// Whether a value can only be a direction, whatever its column is called.
pub(super) fn is_direction(text: &str) -> bool {
    let word = words(text).concat();
    lists(ONE_WAY, &word) || lists(TWO_WAY, &word) || lists("-> <- <->", text)
}

/// Whether a value is a heading, such as `north` or `NE`, which does not say if an arc is one-way.
pub(super) fn is_heading(text: &str) -> bool {
    let starts = |side| text.to_lowercase().starts_with(side);
    ["north", "south", "east", "west"].into_iter().any(starts)
        || lists("n s e w ne nw se sw nb sb eb wb up down left right", text)
}

pub(super) fn is_label(name: &str) -> bool {
    let last = words(name)
        .into_iter()
        .rfind(|word| !word.starts_with(char::is_numeric));
    last.is_none_or(|word| lists(LABELS, &word))
}

/// The columns of the start's x and y and of the end's, in a header such as
/// `id,start_row,start_col,goal_row,goal_col`.
pub(super) fn grid_columns(names: &[&str]) -> Option<[usize; 4]> {
    let [from_x, to_x] = axis_columns(names, &["column", "col", "x", "c", "j"])?;
    let [from_y, to_y] = axis_columns(names, &["row", "y", "r", "i"])?;
    Some([from_x, from_y, to_x, to_y])
}

/// The start's and the end's column, of those named for one axis.
fn axis_columns(names: &[&str], axis: &[&str]) -> Option<[usize; 2]> {
    let rank = |name: &str| {
        let name = name.to_lowercase().replace(['_', '-', '.', ' '], "");
        let strip = |axis| name.strip_prefix(axis).or(name.strip_suffix(axis));
        match axis.iter().copied().find_map(strip)? {
            number @ ("0" | "1" | "2") => number.parse().ok(),
            end if end.is_empty() || end == "s" || lists(FROM, end) => Some(0),
            end if lists("g t e", end) || lists(TO, end) => Some(u8::MAX),
            _ => None,
        }
    };
    let ranked = names.iter().enumerate();
    let mut ranked =
        Vec::from_iter(ranked.filter_map(|(column, name)| Some((rank(name)?, column))));
    ranked.sort_unstable();
    Some(<[_; 2]>::try_from(ranked).ok()?.map(|(_, column)| column))
}
