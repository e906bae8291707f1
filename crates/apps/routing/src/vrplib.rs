//! Reads CVRPLIB's `.vrp` format, a dialect of TSPLIB.
//!
//! A keyword that is not understood is refused: it may state a constraint, and routes that ignored
//! it would be wrong.

use std::collections::BTreeMap;
use std::str::FromStr;

use thiserror::Error;

use crate::{Customer, Instance, InstanceError, Point};

/// Why a text is not a `.vrp` file that can be solved.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParseError {
    /// The file states another kind of problem.
    #[error(
        "line {line}: {feature} is not supported; only CVRP with EUC_2D distances and one depot, node 1, is"
    )]
    Unsupported {
        /// The line, from 1.
        line: usize,
        /// What the file asks for, in its own words.
        feature: String,
    },
    /// A line makes no sense where it stands.
    #[error("line {line}: {cause}")]
    Malformed {
        /// The line, from 1.
        line: usize,
        /// What is wrong with it.
        cause: String,
    },
    /// The file is binary.
    #[error("this is not a text file")]
    NotText,
    /// The file lacks this.
    #[error("{0} is missing")]
    Missing(String),
    /// The file is well formed, but its numbers are not acceptable.
    #[error(transparent)]
    Instance(#[from] InstanceError),
}

impl FromStr for Instance {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        if text.contains('\0') {
            return Err(ParseError::NotText);
        }
        let (text, mut reader) = (text.trim_start_matches('\u{feff}'), Reader::default());
        for (index, line) in text.lines().flat_map(|line| line.split('\r')).enumerate() {
            reader.line = index + 1;
            reader.read(line)?;
        }
        reader.finish()
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Section {
    /// Before the first keyword, where a title may stand.
    #[default]
    Title,
    Header,
    Coordinates,
    Demands,
    Depots,
    End,
}

#[derive(Default)]
struct Reader {
    line: usize,
    section: Section,
    dimension: Option<usize>,
    capacity: Option<u32>,
    points: BTreeMap<usize, Point>,
    demands: BTreeMap<usize, u32>,
}

impl Reader {
    fn read(&mut self, line: &str) -> Result<(), ParseError> {
        let content = line.split('#').next().unwrap_or_default();
        let fields: Vec<&str> = content
            .split(|c: char| c.is_whitespace() || ":=,;\"".contains(c))
            .filter(|field| !field.is_empty())
            .collect();
        match fields[..] {
            [] | ["```"] => Ok(()),
            [key, ref values @ ..] if key.starts_with(char::is_alphabetic) => {
                self.keyword(&key.to_uppercase(), &values.join(" "))
            }
            _ => self.row(&fields),
        }
    }

    fn keyword(&mut self, key: &str, value: &str) -> Result<(), ParseError> {
        let mut section = Section::Header;
        match key {
            _ if self.section == Section::End => return self.after_end(key),
            "NAME" | "COMMENT" | "DISPLAY_DATA_TYPE" | "NODE_COORD_TYPE" => {}
            "TYPE" if value.eq_ignore_ascii_case("CVRP") => {}
            "EDGE_WEIGHT_TYPE" if value.eq_ignore_ascii_case("EUC_2D") => {}
            "EDGE_WEIGHT_FORMAT" if value.eq_ignore_ascii_case("FUNCTION") => {}
            "TYPE" | "EDGE_WEIGHT_TYPE" | "EDGE_WEIGHT_FORMAT" => {
                return Err(self.unsupported(format!("{key} {value}")));
            }
            "DIMENSION" => self.dimension = Some(self.dimension(value)?),
            "CAPACITY" => self.capacity = Some(self.whole(value, key)?),
            "NODE_COORD_SECTION" => section = Section::Coordinates,
            "DEMAND_SECTION" => section = Section::Demands,
            "DEPOT_SECTION" => section = Section::Depots,
            "EOF" => section = Section::End,
            "DISTANCE" => return Err(self.unsupported("DISTANCE (a limit on a route's length)")),
            "VEHICLES" => return Err(self.unsupported("VEHICLES (a limit on the fleet)")),
            _ if self.section == Section::Title && !key.contains('_') => return Ok(()),
            _ => return Err(self.unsupported(key)),
        }
        self.section = section;
        Ok(())
    }

    /// Notes may follow `EOF`, but a second instance would be lost.
    fn after_end(&self, key: &str) -> Result<(), ParseError> {
        match key {
            "DIMENSION" => Err(self.malformed("a second instance follows EOF; give one a file")),
            _ => Ok(()),
        }
    }

    fn dimension(&self, value: &str) -> Result<usize, ParseError> {
        match self.whole(value, "DIMENSION")? as usize {
            0 => Err(self.malformed("DIMENSION must be at least 1, for the depot")),
            nodes if nodes - 1 > Instance::MAX_CUSTOMERS => {
                Err(InstanceError::TooManyCustomers(nodes - 1).into())
            }
            nodes => Ok(nodes),
        }
    }

    fn row(&mut self, fields: &[&str]) -> Result<(), ParseError> {
        let repeated = match (self.section, fields) {
            (Section::Title | Section::End, _) => false,
            (Section::Coordinates, &[node, x, y]) => {
                let point = Point {
                    x: self.coordinate(x)?,
                    y: self.coordinate(y)?,
                };
                self.points.insert(self.node(node)?, point).is_some()
            }
            (Section::Demands, &[node, demand]) => {
                let (node, demand) = (self.node(node)?, self.whole(demand, "a demand")?);
                if node == 1 && demand > 0 {
                    return Err(self.unsupported("a demand at node 1"));
                }
                self.demands.insert(node, demand).is_some()
            }
            (Section::Depots, _) => match fields.iter().find(|node| !["1", "-1"].contains(node)) {
                Some(node) => return Err(self.unsupported(format!("a depot at node {node}"))),
                None => false,
            },
            (Section::Coordinates, _) => return Err(self.expected("a node, x and y", fields)),
            (Section::Demands, _) => return Err(self.expected("a node and its demand", fields)),
            (Section::Header, _) => return Err(self.expected("a keyword", fields)),
        };
        if repeated {
            return Err(self.malformed(format!("node {} is listed twice", fields[0])));
        }
        Ok(())
    }

    fn node(&self, field: &str) -> Result<usize, ParseError> {
        let last = self.dimension.unwrap_or(Instance::MAX_CUSTOMERS + 1);
        match field.parse() {
            Ok(node) if (1..=last).contains(&node) => Ok(node),
            _ => Err(self.expected(&format!("a node from 1 to {last}"), &[field])),
        }
    }

    fn coordinate(&self, field: &str) -> Result<f64, ParseError> {
        field
            .parse()
            .map_err(|_| self.expected("a coordinate", &[field]))
    }

    /// Reads a whole number, which some generators write as `20.0`.
    fn whole(&self, field: &str, what: &str) -> Result<u32, ParseError> {
        match field.parse::<f64>() {
            Ok(number) if f64::from(number as u32) == number => Ok(number as u32),
            _ => Err(self.expected(
                &format!("a whole number from 0 to {} for {what}", u32::MAX),
                &[field],
            )),
        }
    }

    fn finish(self) -> Result<Instance, ParseError> {
        let missing = |what: &str| ParseError::Missing(what.into());
        if self.section == Section::Title {
            return Err(missing(
                "the header of a .vrp file (DIMENSION, CAPACITY...)",
            ));
        }
        let dimension = self.dimension.ok_or_else(|| missing("DIMENSION"))?;
        let capacity = self.capacity.ok_or_else(|| missing("CAPACITY"))?;
        if let Some(extra) = self
            .points
            .keys()
            .chain(self.demands.keys())
            .find(|&&n| n > dimension)
        {
            return Err(self.malformed(format!("node {extra} is beyond DIMENSION {dimension}")));
        }
        let point = |node| {
            let found = self.points.get(&node).copied();
            found.ok_or_else(|| missing(&format!("node {node} of NODE_COORD_SECTION")))
        };
        let customer = |node| {
            let at = point(node)?;
            let found = self
                .demands
                .get(&node)
                .map(|&demand| Customer { at, demand });
            found.ok_or_else(|| missing(&format!("node {node} of DEMAND_SECTION")))
        };
        let depot = point(1)?;
        let customers = (2..=dimension)
            .map(customer)
            .collect::<Result<Vec<_>, _>>()?;
        Ok(Instance::new(depot, &customers, capacity)?)
    }

    fn unsupported(&self, feature: impl Into<String>) -> ParseError {
        ParseError::Unsupported {
            line: self.line,
            feature: feature.into(),
        }
    }

    fn malformed(&self, cause: impl Into<String>) -> ParseError {
        ParseError::Malformed {
            line: self.line,
            cause: cause.into(),
        }
    }

    fn expected(&self, what: &str, found: &[&str]) -> ParseError {
        self.malformed(format!("expected {what}, found `{:.60}`", found.join(" ")))
    }
}
