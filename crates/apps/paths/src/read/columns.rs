//! Which column of a list of arcs holds what.

use super::Columns;
use super::header::{
    column_named, cost_column, direction_column, directions, is_direction, is_heading, is_label,
    place_columns,
};
use super::preamble::RowShape;

/// The columns of a table, from 0.
#[derive(Clone, Copy)]
pub(super) struct ArcColumns {
    pub(super) from: usize,
    pub(super) to: usize,
    /// With none, every arc costs 1.
    pub(super) cost: Option<usize>,
    /// The cost of going back, as pgRouting has it.
    pub(super) reverse_cost: Option<usize>,
    /// The column of directions and, if it has yes and no, the answer that makes an arc one-way.
    pub(super) direction: Option<(usize, Option<bool>)>,
    pub(super) count: usize,
}

impl ArcColumns {
    /// Takes what the user says, then what the header says, and then the remaining columns in
    /// order if that leaves no choice. The header is empty if there is none.
    pub(super) fn choose(
        given: &Columns,
        header: &[&str],
        first_row: &[&str],
        shape: &RowShape,
    ) -> Result<Self, String> {
        let count = if header.is_empty() {
            first_row.len()
        } else {
            header.len()
        };
        let find = |name: &Option<String>| {
            let column = |name: &str| {
                let numbered = name
                    .parse()
                    .ok()
                    .filter(|number| (1..=count).contains(number));
                let found = numbered
                    .map(|number: usize| number - 1)
                    .or_else(|| column_named(header, name));
                found.ok_or_else(|| format!("there is no column `{name}`"))
            };
            name.as_deref().map(column).transpose()
        };
        let mut chosen = [find(&given.from)?, find(&given.to)?, find(&given.cost)?];
        let [from, to] = place_columns(header);
        for (role, named) in [from, to, cost_column(header)].into_iter().enumerate() {
            chosen[role] = chosen[role].or(named.filter(|&column| !chosen.contains(&Some(column))));
        }
        // A value may be missing from the first row.
        let any_in = |column: usize, test: &dyn Fn(&str) -> bool| {
            let sampled = shape.rows.iter().filter_map(|row| row.get(column));
            (sampled
                .map(String::as_str)
                .chain(first_row.get(column).copied()))
            .any(test)
        };
        let is_free = |column: &usize| !chosen.contains(&Some(*column));
        let is_compass = |column| {
            any_in(column, &is_heading) && !any_in(column, &|text| directions(text, None).is_some())
        };
        let unnamed = (2..first_row.len())
            .filter(is_free)
            .find(|&column| is_direction(first_row[column]));
        let direction = direction_column(header)
            .filter(|&(column, answer)| {
                is_free(&column) && (answer.is_some() || !is_compass(column))
            })
            .or(unnamed.map(|column| (column, None)));
        let is_spare = |&column: &usize| {
            is_free(&column)
                && direction.is_none_or(|(flag, _)| flag != column)
                && !header.get(column).is_some_and(|name| is_label(name))
        };
        let mut spare = Vec::from_iter((0..count).filter(is_spare));
        let [from, to, cost] = chosen;
        let places_needed = usize::from(from.is_none()) + usize::from(to.is_none());
        let most = places_needed + usize::from(cost.is_none());
        if places_needed > 0
            && !(places_needed..=most).contains(&spare.len())
            && !(given.unweighted && header.is_empty() && count > 2)
        {
            return Err("expected `from,to,cost`; --from-column, --to-column and --cost-column name other columns".into());
        }
        let [from, to] = [from, to].map(|column| column.unwrap_or_else(|| spare.remove(0)));
        // A cost may have a unit, as `$5` has.
        let is_number = |text: &str| {
            text.chars()
                .find(|c| c.is_alphanumeric())
                .is_some_and(char::is_numeric)
        };
        let is_numeric = |&column: &usize| any_in(column, &is_number);
        let cost = match (cost, &spare[..]) {
            _ if given.unweighted => None,
            (Some(column), _) | (None, &[column]) if cost.is_some() || header.is_empty() => {
                Some(column)
            }
            (None, &[column]) if (count == 3 || places_needed > 0) && is_numeric(&column) => {
                Some(column)
            }
            _ if spare.iter().any(is_numeric) => {
                return Err("which column is the cost? Give --cost-column, or --unweighted".into());
            }
            _ => None,
        };
        let cost_name = cost.and_then(|column| header.get(column));
        Ok(Self {
            from,
            to,
            cost,
            reverse_cost: cost_name
                .and_then(|name| column_named(header, &format!("reverse {name}"))),
            direction,
            count,
        })
    }

    /// What the columns were taken for, unless they are plainly `from,to,cost`.
    pub(super) fn describe(&self, header: &[&str]) -> Option<String> {
        let name = |column: usize| {
            header
                .get(column)
                .map_or(format!("column {}", column + 1), |name| format!("`{name}`"))
        };
        let cost = self
            .cost
            .map_or("unweighted, so each costs 1".to_owned(), |column| {
                format!("at the cost in {}", name(column))
            });
        let back = self
            .reverse_cost
            .or(self.direction.map(|(column, _)| column));
        let back = back
            .map(|column| format!(", and back as {} says", name(column)))
            .unwrap_or_default();
        let is_plain = self.count == 3
            && self
                .cost
                .is_some_and(|column| header.is_empty() || cost_column(header) == Some(column));
        (!is_plain).then(|| {
            let (from, to) = (name(self.from), name(self.to));
            format!("arcs from {from} to {to}, {cost}{back} (--from-column, --to-column and --cost-column change that)")
        })
    }
}
