//! A recorded tree as indented text.

use core::fmt::{self, Display, Write};

use super::Recording;
use crate::Fate;

/// Deeper nodes give their depth as a number, or a long path would take quadratic space.
const MAX_INDENT: usize = 100;

pub(super) struct Log<'a>(pub(super) &'a Recording);

impl Display for Log<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (title, nodes) in self.0.passes() {
            writeln!(f, "{title}")?;
            for node in &self.0.nodes[nodes] {
                write!(f, "{:1$}", "", 2 * (node.depth.min(MAX_INDENT) + 1))?;
                if node.depth > MAX_INDENT {
                    write!(f, "[depth {}] ", node.depth)?;
                }
                // One line a node, whatever the label.
                for c in node.label.chars() {
                    f.write_char(if c.is_control() { ' ' } else { c })?;
                }
                let fate = match node.fate {
                    Fate::Expanded => "",
                    Fate::CutOff => "  cut off",
                    Fate::Duplicate => "  duplicate",
                    Fate::Goal => "  goal",
                };
                writeln!(f, "  {}{fate}", node.values)?;
            }
        }
        self.0
            .footnote()
            .map_or(Ok(()), |note| writeln!(f, "({note})"))
    }
}
