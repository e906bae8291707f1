//! What the names in a header say about the columns.

const FROM: &[&str] = &["from", "source", "src", "origin", "start"];
const TO: &[&str] = &["to", "target", "dst", "dest", "destination", "end", "goal"];
const COST: &[&str] = &["cost", "weight", "distance", "length"];

/// The columns that a header gives to the two places, if it names both.
pub(super) fn place_columns(header: &[&str]) -> Option<(usize, usize)> {
    column(header, FROM).zip(column(header, TO))
}

pub(super) fn cost_column(header: &[&str]) -> Option<usize> {
    column(header, COST)
}

fn column(header: &[&str], names: &[&str]) -> Option<usize> {
    names.iter().find_map(|name| {
        header
            .iter()
            .position(|field| field.eq_ignore_ascii_case(name))
    })
}

/// The header of a table of queries on a grid, such as `id,start_row,start_col,goal_row,goal_col`.
pub(super) struct GridHeader {
    /// The columns of the start's x and y, and of the end's.
    ends: [usize; 4],
    columns: usize,
}

impl GridHeader {
    /// A scenario has this many columns, in an order that its format fixes.
    const SCENARIO_COLUMNS: usize = 9;

    pub(super) fn parse(names: &[&str]) -> Option<Self> {
        let [from_x, to_x] = axis_columns(names, &["column", "col", "x"])?;
        let [from_y, to_y] = axis_columns(names, &["row", "y"])?;
        (names.len() != Self::SCENARIO_COLUMNS).then_some(Self {
            ends: [from_x, from_y, to_x, to_y],
            columns: names.len(),
        })
    }

    /// A row's `X Y X Y`, if it has as many fields as the header.
    pub(super) fn pick<'s>(&self, fields: &[&'s str]) -> Option<[&'s str; 4]> {
        (fields.len() == self.columns).then(|| self.ends.map(|column| fields[column]))
    }
}

/// The start's and the end's column, of those named for one axis.
fn axis_columns(names: &[&str], axis: &[&str]) -> Option<[usize; 2]> {
    let rank = |name: &str| {
        let name = name.to_lowercase().replace(['_', '-', '.'], "");
        let strip = |axis| name.strip_prefix(axis).or(name.strip_suffix(axis));
        match axis.iter().copied().find_map(strip)? {
            end if FROM.contains(&end) || ["", "s"].contains(&end) => Some(0),
            end if TO.contains(&end) || ["g", "t", "e"].contains(&end) => Some(u8::MAX),
            number => number.parse().ok(),
        }
    };
    let ranked = names.iter().enumerate();
    let mut ranked =
        Vec::from_iter(ranked.filter_map(|(column, name)| Some((rank(name)?, column))));
    ranked.sort_unstable();
    Some(<[_; 2]>::try_from(ranked).ok()?.map(|(_, column)| column))
}
