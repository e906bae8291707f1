//! Reads CVRPLIB's `.vrp` format, a dialect of TSPLIB.
//!
//! A keyword that is not understood is refused: it may state a constraint, and routes that ignored
//! it would be wrong.

mod contents;
mod weights;

use std::collections::BTreeMap;
use std::io::BufRead;
use std::str::FromStr;

use deepen_text::{Lines, could_be_data, excerpt, fields, is_markup, is_number, without_comment};
use thiserror::Error;

use crate::{Instance, InstanceError, Point};
use contents::Contents;

/// The largest distance or time that a file may state.
const MAX_AMOUNT: f64 = 1e9;

/// Why a text is not a `.vrp` file that can be solved.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParseError {
    /// The file states another kind of problem.
    #[error("line {line}: {feature} is not supported")]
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
    /// The parts of the file do not fit together.
    #[error("{0}")]
    Inconsistent(String),
    /// The matrix of distances would take more memory than is allowed.
    #[error("the matrix of distances needs at least {} MiB, which is over the memory limit", .0.div_ceil(1 << 20))]
    Memory(usize),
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
        Self::read(text.as_bytes())
    }
}

impl Instance {
    /// Reads a CVRPLIB `.vrp` file or a TSPLIB `.tsp` file.
    ///
    /// # Errors
    /// If the file has a fault, or states a problem that this crate does not solve.
    pub fn read(input: impl BufRead) -> Result<Self, ParseError> {
        Self::read_within(input, usize::MAX)
    }

    /// Like [`read`](Self::read), with at most `max_bytes` for a matrix of distances.
    ///
    /// # Errors
    /// Also [`ParseError::Memory`], as soon as the file shows that it needs more.
    pub fn read_within(input: impl BufRead, max_bytes: usize) -> Result<Self, ParseError> {
        let (mut lines, mut reader) = (Lines::new(input), Reader::default());
        while let Some(line) = lines.next_line() {
            let line = line.map_err(|error| ParseError::Malformed {
                line: error.line as usize,
                cause: error.cause.to_string(),
            })?;
            reader.line = line.number as usize;
            reader.read(without_comment(line.text))?;
            let bytes = reader.contents.matrix_bytes();
            if bytes > max_bytes {
                return Err(ParseError::Memory(bytes));
            }
        }
        if reader.section == Section::Title {
            return Err(ParseError::Missing(
                "the header of a .vrp file (DIMENSION, CAPACITY...)".into(),
            ));
        }
        reader.contents.into_instance()
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Section {
    /// Before the first keyword, where a title may stand.
    #[default]
    Title,
    Header,
    Coordinates,
    /// Coordinates for drawing only.
    Display,
    Weights,
    Demands,
    ServiceTimes,
    Depots,
    /// After `EOF`, where notes may stand.
    End,
}

#[derive(Default)]
struct Reader {
    line: usize,
    section: Section,
    /// The value of each keyword so far.
    stated: BTreeMap<String, String>,
    contents: Contents,
}

/// Whether a line outside the instance could belong to it: it has numbers or the form of a keyword.
fn could_be_content(line: &str, words: &[&str]) -> bool {
    let key = words[0];
    let is_assigned = line.contains([':', '=']);
    let is_capitals = !key.contains(char::is_lowercase) && key.starts_with(char::is_alphabetic);
    could_be_data(line)
        || key.to_uppercase().ends_with("_SECTION")
        || match words[1..] {
            [value] => {
                is_capitals && is_assigned
                    || (is_capitals || is_assigned || key.contains('_')) && is_number(value)
            }
            _ => false,
        }
}

/// Whether a sentence could state a limit, as `Max route length 11` does and `Week 11` does not.
fn could_state_limit(line: &str) -> bool {
    const TERMS: &str = "max maximum min minimum most limit limited length long longer distance km \
        mile duration time hour minute service capacity load demand vehicle truck van fleet \
        stop depot";
    let is_term = |word: &str| {
        TERMS.split(' ').any(|term| {
            word.strip_prefix(term)
                .is_some_and(|rest| matches!(rest, "" | "s"))
        })
    };
    line.contains(char::is_numeric)
        && line
            .to_lowercase()
            .split(|c: char| !c.is_alphabetic())
            .any(is_term)
}

impl Reader {
    fn read(&mut self, line: &str) -> Result<(), ParseError> {
        let words = &Vec::from_iter(fields(line).map(|field| field.text))[..];
        if words.is_empty() || is_markup(line.trim_start()) {
            return Ok(());
        }
        let is_outside = matches!(self.section, Section::Title | Section::End);
        if !is_outside && !words[0].starts_with(char::is_alphabetic) {
            return self.row(words);
        }
        let (key, value) = (words[0].to_uppercase(), words[1..].join(" ").to_uppercase());
        // A sentence may begin with a keyword, as in `Vehicles for Monday`.
        let is_sentence = is_outside && words.len() > 2 && !line.contains(char::is_numeric);
        let section = match self.section {
            Section::End => None,
            _ if is_sentence => None,
            _ => self.keyword(&key, &value)?,
        };
        match section {
            Some(section) => self.section = section,
            None if is_outside && !could_be_content(line, words) => {
                if could_state_limit(line) {
                    return Err(self.malformed(format!(
                        "`{}` could state a limit; write it with a keyword such as DISTANCE or VEHICLES, or put # before a remark",
                        excerpt(line.trim())
                    )));
                }
            }
            None if self.section == Section::End => {
                return Err(self.malformed(
                    "a second instance or more data follows EOF; a file holds one instance",
                ));
            }
            None if key == "ROUTE" => {
                return Err(self.malformed("a route belongs in a .sol file; give the .vrp file"));
            }
            None if is_number(&key) => return Err(self.expected("a keyword", words)),
            None => return Err(self.unsupported(excerpt(&key))),
        }
        Ok(())
    }

    /// Obeys a keyword and gives the section that follows it, or nothing if it is unknown.
    fn keyword(&mut self, key: &str, value: &str) -> Result<Option<Section>, ParseError> {
        let section = match key {
            "NAME" | "COMMENT" | "DISPLAY_DATA_TYPE" | "NODE_COORD_TYPE" => {
                return Ok(Some(Section::Header));
            }
            "NODE_COORD_SECTION" => Section::Coordinates,
            "DISPLAY_DATA_SECTION" => Section::Display,
            "EDGE_WEIGHT_SECTION" => Section::Weights,
            "DEMAND_SECTION" => Section::Demands,
            "SERVICE_TIME_SECTION" => Section::ServiceTimes,
            "DEPOT_SECTION" => Section::Depots,
            "EOF" => Section::End,
            "VEHICLE" if value.is_empty() => {
                return Err(self.unsupported("Solomon's format, which has time windows,"));
            }
            "TIME_WINDOW_SECTION" => {
                return Err(self.unsupported("TIME_WINDOW_SECTION (time windows)"));
            }
            _ => return Ok(self.setting(key, value)?.then_some(Section::Header)),
        };
        self.section = section;
        if !value.is_empty() {
            self.row(&Vec::from_iter(value.split(' ')))?;
        }
        Ok(Some(section))
    }

    /// Obeys a keyword that has a value, and says whether it is known.
    fn setting(&mut self, key: &str, value: &str) -> Result<bool, ParseError> {
        // TSPLIB has `TYPE: TSP (author)`.
        match (key, value.split(' ').next().unwrap_or_default()) {
            ("TYPE", "CVRP" | "DCVRP" | "VRP")
            | ("EDGE_WEIGHT_TYPE", "EUC_2D")
            | ("EDGE_WEIGHT_FORMAT", "FUNCTION") => {}
            ("TYPE", "TSP") => self.contents.is_tsp = true,
            ("TYPE", "VRPTW" | "CVRPTW") => {
                return Err(self.unsupported(format!("TYPE {} (time windows)", excerpt(value))));
            }
            ("EDGE_WEIGHT_TYPE", "EXACT_2D") => self.contents.is_exact = true,
            ("EDGE_WEIGHT_TYPE", "EXPLICIT") => self.contents.is_explicit = true,
            ("EDGE_WEIGHT_TYPE", name) if weights::formula(name).is_some() => {
                self.contents.formula = weights::formula(name)
            }
            ("EDGE_WEIGHT_FORMAT", name) if weights::layout(name).is_some() => {
                self.contents.layout = weights::layout(name)
            }
            ("TYPE" | "EDGE_WEIGHT_TYPE" | "EDGE_WEIGHT_FORMAT", _) => {
                return Err(self.unsupported(format!("{key} {}", excerpt(value))));
            }
            ("DIMENSION", _) => self.contents.dimension = Some(self.dimension(value)?),
            ("CAPACITY", _) => self.contents.capacity = Some(self.whole(value, key)?),
            ("VEHICLES", _) => self.contents.vehicles = Some(self.whole(value, key)?),
            ("DISTANCE", _) => self.contents.max_length = Some(self.amount(value)?),
            ("SERVICE_TIME", _) => self.contents.service_time = self.amount(value)?,
            _ => return Ok(false),
        }
        match self.stated.insert(key.into(), value.into()) {
            Some(earlier) if earlier != value => {
                Err(self.malformed(format!("{key} is given twice")))
            }
            _ => Ok(true),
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
            (Section::Display, _) if !self.contents.is_explicit => false,
            (Section::Coordinates | Section::Display, &[node, x, y]) => {
                let (node, point) = (
                    self.node(node)?,
                    Point {
                        x: self.coordinate(x)?,
                        y: self.coordinate(y)?,
                    },
                );
                self.contents.is_exact |= x.contains('.') || y.contains('.');
                self.contents.points.insert(node, point).is_some()
                    && self.section != Section::Display
            }
            (Section::Demands, &[node, demand]) => {
                let (node, demand) = (self.node(node)?, self.whole(demand, "a demand")?);
                self.contents.demands.insert(node, demand).is_some()
            }
            (Section::ServiceTimes, &[node, time]) => {
                let (node, time) = (self.node(node)?, self.amount(time)?);
                self.contents.service_times.insert(node, time).is_some()
            }
            (Section::Weights, _) => return fields.iter().try_for_each(|field| self.weight(field)),
            (Section::Depots, _) => return fields.iter().try_for_each(|field| self.depot(field)),
            (Section::Coordinates | Section::Display, _) => {
                return Err(self.expected("a node, x and y", fields));
            }
            (Section::Demands | Section::ServiceTimes, _) => {
                return Err(self.expected("a node and one number", fields));
            }
            _ => return Err(self.expected("a keyword", fields)),
        };
        if repeated {
            return Err(self.malformed(format!("node {} is listed twice", fields[0])));
        }
        Ok(())
    }

    fn weight(&mut self, field: &str) -> Result<(), ParseError> {
        let most = weights::MAX_MATRIX_NODES;
        if self.contents.weights.len() == most * most {
            return Err(self.unsupported(format!("a matrix of over {most} nodes")));
        }
        self.contents.weights.push(self.amount(field)?);
        Ok(())
    }

    fn depot(&mut self, field: &str) -> Result<(), ParseError> {
        if field.parse() != Ok(-1.0) && self.contents.depot.replace(self.node(field)?).is_some() {
            return Err(self.unsupported("a second depot"));
        }
        Ok(())
    }

    fn node(&self, field: &str) -> Result<usize, ParseError> {
        let last = self
            .contents
            .dimension
            .unwrap_or(Instance::MAX_CUSTOMERS + 1);
        match self.whole(field, "") {
            Ok(node) if node as usize <= last => Ok(node as usize),
            _ => Err(self.expected(&format!("a node from 1 to {last}"), &[field])),
        }
    }

    fn coordinate(&self, field: &str) -> Result<f64, ParseError> {
        field
            .parse()
            .map_err(|_| self.expected("a coordinate", &[field]))
    }

    /// Reads a distance or a time.
    fn amount(&self, field: &str) -> Result<f64, ParseError> {
        let amount = field
            .parse()
            .ok()
            .filter(|amount| (0.0..=MAX_AMOUNT).contains(amount));
        amount
            .map(f64::abs)
            .ok_or_else(|| self.expected(&format!("a number from 0 to {MAX_AMOUNT}"), &[field]))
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
        self.malformed(format!(
            "expected {what}, found `{}`",
            excerpt(&found.join(" "))
        ))
    }
}
